//! The words of the language, as tables. The helpers are in `wgsl/world_file/helpers.wgsl`.

use Ability::{Agent, Anyone, Asks, Chance, Changes, Claims, Cuts, Lattice, Names, Sends, Takes};
use Place::{Field, Function, Global, Helper, Layer, Link, Other, Parameter, Sense, Stock, World};

/// A shader with the user's code in it. Its templates are in `wgsl/world_file`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    /// `newcomer.wgsl` and `tool_agents.wgsl`
    Found,
    /// `newcomer.wgsl`
    Arrive,
    /// `publish.wgsl`, which calls no hook
    Roster,
    /// `links/found_links.wgsl`
    FoundLinks,
    /// `links/update_links.wgsl`
    UpdateLinks,
    /// `links/meet_links.wgsl`
    MeetLinks,
    /// `forces.wgsl`
    Meet,
    /// `acting.wgsl`
    Act,
    /// `metabolism.wgsl`
    Settle,
    /// `offspring.wgsl`
    Births,
    /// `housing/children_bid.wgsl`
    Nests,
    /// `end_turn.wgsl`, and those in `housing` that call no hook
    Housing,
    /// `found_cells.wgsl`
    FoundCells,
    /// `update_cells.wgsl`
    UpdateCells,
    /// `tool_paint.wgsl`
    PaintCells,
    /// `network.wgsl` and `nearby.wgsl`
    Network,
    /// `dots.wgsl`, `draw_ground.wgsl` and `try_picture.wgsl`
    Picture,
    /// `links/strokes.wgsl`
    LinkPicture,
    /// `measure_tiles.wgsl`, like the next three
    AgentMeasures,
    CellMeasures,
    LinkMeasures,
    DerivedMeasures,
    /// `found_globals.wgsl`
    FoundGlobals,
    /// `update_globals.wgsl`
    Globals,
}

/// What a hook may do, and so which helpers it may call. A helper names those that it needs in a
/// comment, such as `/// @needs(chance)`, and also needs those of the helpers that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    /// Draw random numbers.
    Chance,
    /// Ask who the agent is.
    Agent,
    /// Read the lattice.
    Lattice,
    /// Read the cells around its own.
    Neighbours,
    Claims,
    Takes,
    /// Die, breed and deposit.
    Changes,
    /// Read the bins of a histogram.
    Measures,
    /// End the run.
    Stop,
    /// Paint a pixel of the picture.
    Canvas,
    /// Ask who another agent is.
    Names,
    /// Read any agent.
    Anyone,
    /// Ask for links and mates.
    Asks,
    Sends,
    /// Cut the link at hand.
    Cuts,
    /// Choose the ends of a founding link.
    Joins,
    /// Ask who a child's parents are.
    Parents,
}

impl Ability {
    pub const ALL: [Self; 17] = [
        Chance,
        Agent,
        Lattice,
        Claims,
        Takes,
        Changes,
        Self::Measures,
        Self::Stop,
        Self::Neighbours,
        Self::Canvas,
        Names,
        Anyone,
        Asks,
        Sends,
        Cuts,
        Self::Joins,
        Self::Parents,
    ];

    /// A file that uses one of these has a roster.
    pub const WITH_NAMES: [Self; 5] = [Names, Anyone, Asks, Sends, Self::Parents];

    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A function of the user's that teem calls. The shaders of its `sites` get `call_NAME`, which has
/// this signature and does nothing if the file has no such function, and the constants `HAS_NAME`
/// and `IN_NAME`.
#[derive(Debug)]
pub struct Hook {
    /// A file may leave out arguments from the end. The first `Agent` is the thread's own.
    pub signature: &'static str,
    pub sites: &'static [Site],
    pub abilities: &'static [Ability],
}

/// A hook's place here picks its stream of random numbers, so a new one goes last.
pub const HOOKS: &[Hook] = &[
    Hook { signature: "found() -> Agent", sites: &[Site::Found], abilities: RULE },
    Hook { signature: "arrive() -> Agent", sites: &[Site::Arrive], abilities: RULE },
    Hook {
        signature: "reach(me: Agent) -> f32",
        sites: &[Site::Meet, Site::Picture],
        abilities: WATCHER,
    },
    Hook {
        signature: "meet(me: Agent, other: Agent, offset: Vector, senses: ptr<function, Senses>)",
        sites: &[Site::Meet, Site::Network],
        abilities: &[Agent, Lattice, Chance, Claims, Names, Anyone, Asks, Sends],
    },
    Hook {
        signature: "act(me: ptr<function, Agent>, senses: Senses)",
        sites: &[Site::Act],
        abilities: &[Agent, Lattice, Chance, Changes, Takes, Names, Anyone, Asks, Sends],
    },
    Hook {
        signature: "settle(me: ptr<function, Agent>, outcome: Outcome)",
        sites: &[Site::Settle],
        abilities: &[Agent, Lattice, Chance, Changes, Names, Anyone, Asks],
    },
    Hook {
        signature: "born(child: ptr<function, Agent>, order: u32)",
        sites: &[Site::Births, Site::Nests],
        abilities: &[Agent, Lattice, Chance, Names, Anyone, Asks, Ability::Parents],
    },
    Hook {
        signature: "after_birth(me: ptr<function, Agent>, children: u32)",
        sites: &[Site::Births],
        abilities: &[Agent, Lattice, Chance, Names, Anyone, Asks],
    },
    Hook {
        signature: "found_cell(position: Vector) -> Cell",
        sites: &[Site::FoundCells],
        abilities: &[Chance],
    },
    Hook {
        signature: "update_cell(cell: ptr<function, Cell>, position: Vector)",
        sites: &[Site::UpdateCells],
        abilities: &[Lattice, Chance, Ability::Neighbours],
    },
    Hook { signature: "look(me: Agent) -> Look", sites: &[Site::Picture], abilities: WATCHER },
    Hook {
        signature: "ground(position: Vector) -> vec3f",
        sites: &[Site::Picture],
        abilities: &[Lattice, Ability::Canvas],
    },
    Hook {
        signature: "found_globals() -> Globals",
        sites: &[Site::FoundGlobals],
        abilities: &[Chance],
    },
    Hook {
        signature: "update_globals(globals: ptr<function, Globals>, all: Measures)",
        sites: &[Site::Globals],
        abilities: &[Lattice, Chance, Ability::Measures, Ability::Stop],
    },
    Hook {
        signature: "shape(me: Agent, point: vec2f, colour: vec3f)",
        sites: &[Site::Picture],
        abilities: &[Agent, Lattice, Ability::Canvas],
    },
    Hook {
        signature: "found_link(link: ptr<function, Link>, number: u32)",
        sites: &[Site::FoundLinks],
        abilities: &[Lattice, Chance, Names, Anyone, Ability::Joins],
    },
    Hook {
        signature: "update_link(link: ptr<function, Link>, a: Agent, b: Agent)",
        sites: &[Site::UpdateLinks],
        abilities: &[Lattice, Chance, Names, Anyone, Sends, Cuts],
    },
    Hook {
        signature: "meet_link(me: Agent, other: Agent, link: Link, offset: Vector, \
                    senses: ptr<function, Senses>)",
        sites: &[Site::MeetLinks],
        abilities: &[Agent, Lattice, Chance, Names, Anyone, Asks, Sends, Cuts],
    },
    Hook {
        signature: "look_link(link: Link, a: Agent, b: Agent) -> Look",
        sites: &[Site::LinkPicture],
        abilities: &[Lattice, Names],
    },
];

/// A file may have functions of these names for itself, as `read/globals.rs` explains.
pub const GLOBAL_HOOKS: [&str; 2] = ["found_globals", "update_globals"];

/// For a hook that changes its own agent, and nothing else.
pub const RULE: &[Ability] = &[Agent, Lattice, Chance];
/// For one that only looks at an agent.
pub const WATCHER: &[Ability] = &[Agent, Lattice];

impl Hook {
    pub fn name(&self) -> &'static str {
        before_bracket(self.signature)
    }

    /// It is teem's only in a file with `@links`.
    pub fn is_of_links(&self) -> bool {
        self.signature.contains("Link")
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        HOOKS.iter().find(|hook| hook.name() == name)
    }
}

/// The annotations of the world that are about its agents.
pub const ABOUT_AGENTS: &[&str] = &[
    "founders",
    "density",
    "capacity",
    "cull_above",
    "arrivals",
    "reach",
    "deaths",
    "one_per_cell",
    "turns",
    "links",
];

/// The hooks that every file with agents has.
pub const REQUIRED: [&str; 2] = ["found", "act"];

/// Something that a file may have.
#[derive(Clone, Copy, Debug)]
pub enum Feature {
    Hook(&'static str),
    Struct(&'static str),
    Annotation(&'static str),
    /// Of a helper whose name begins with this word.
    Call(&'static str),
}

/// The first of each pair makes sense only with the second.
pub const NEEDS: &[(Feature, Feature)] = &[
    (Feature::Hook("meet"), Feature::Annotation("reach")),
    (Feature::Hook("reach"), Feature::Hook("meet")),
    (Feature::Struct("Senses"), Feature::Hook("meet")),
    (Feature::Annotation("reach"), Feature::Hook("meet")),
    (Feature::Call("claim"), Feature::Hook("settle")),
    (Feature::Call("take"), Feature::Hook("settle")),
    (Feature::Call("send"), Feature::Hook("settle")),
    (Feature::Hook("arrive"), Feature::Annotation("arrivals")),
    (Feature::Struct("Cell"), Feature::Annotation("cell")),
    (Feature::Annotation("cell"), Feature::Struct("Cell")),
    (Feature::Annotation("cell_edges"), Feature::Struct("Cell")),
    (Feature::Annotation("one_per_cell"), Feature::Annotation("cell")),
    (Feature::Call("die"), Feature::Annotation("deaths")),
    (Feature::Hook("born"), Feature::Call("breed")),
    (Feature::Hook("after_birth"), Feature::Call("breed")),
    (Feature::Call("stop"), Feature::Hook("update_globals")),
    (Feature::Call("shaped"), Feature::Hook("shape")),
];

/// What a doc comment is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    World,
    Parameter,
    Field,
    Sense,
    Stock,
    Global,
    Link,
    Function,
    Layer,
    Helper,
    Other,
}

impl Place {
    pub fn described(self) -> &'static str {
        match self {
            World => "in a `//!` comment",
            Parameter => "on a member of `Params`",
            Field => "on a member of `Agent`",
            Sense => "on a member of `Senses`",
            Stock => "on a member of `Cell`",
            Global => "on a member of `Globals`",
            Link => "on a member of `Link`",
            Function => "on a function",
            Layer => "on a member of the struct that a `@network` returns",
            Helper => "on one of teem's own helpers",
            Other => "here",
        }
    }
}

const MANY: usize = usize::MAX;

/// An example of an annotation, the least and the most arguments, and where it may stand.
pub type AnnotationForm = (&'static str, usize, usize, &'static [Place]);

pub const ANNOTATIONS: &[AnnotationForm] = &[
    ("space(width, height)", 2, 3, &[World]),
    ("centred", 0, 0, &[World]),
    ("wrap", 0, 0, &[World]),
    ("walls", 0, 0, &[World]),
    ("open", 0, 0, &[World]),
    ("edges(parameter)", 1, 1, &[World]),
    ("founders(1000)", 1, 1, &[World]),
    ("density(1)", 1, 1, &[World]),
    ("capacity(5000)", 1, 1, &[World]),
    ("cull_above(5000)", 1, 1, &[World]),
    ("arrivals(rate)", 1, 1, &[World]),
    ("reach(distance)", 1, 1, &[World]),
    ("cell(size)", 1, 1, &[World]),
    ("cell_edges(wrap, fixed)", 1, 3, &[World]),
    ("one_per_cell", 0, 0, &[World]),
    ("turns(25)", 1, 1, &[World]),
    ("links(2500)", 0, 1, &[World]),
    ("deaths(starvation, old_age)", 1, MANY, &[World]),
    ("require(low <= high)", 1, 1, &[World]),
    ("trails", 0, 0, &[World]),
    ("glow", 0, 0, &[World]),
    ("smooth", 0, 0, &[World]),
    ("default(1)", 1, MANY, &[Parameter]),
    ("restart", 0, 0, &[Parameter]),
    ("range(0, 1)", 2, 2, &[Parameter, Field, Stock, Global, Link]),
    ("unit(m/s)", 1, 1, &[Parameter, Field, Stock, Global, Link]),
    ("choices(sheep, wolf)", 1, MANY, &[Parameter, Field, Stock, Global, Link]),
    ("colour(orange)", 1, 8, &[Field, Function]),
    ("gene", 0, 0, &[Field]),
    ("packed", 0, 0, &[Field]),
    ("mutate(0.05)", 1, 1, &[Field]),
    ("diffuse(0.5)", 1, 1, &[Stock]),
    ("decay(0.01)", 1, 1, &[Stock]),
    ("regrow(0.01, 1)", 2, 2, &[Stock]),
    ("outside(1)", 1, 1, &[Stock]),
    ("distance(goal, wall)", 1, 2, &[Stock]),
    ("sum", 0, 0, &[Sense, Function]),
    ("count", 0, 0, &[Function]),
    ("mean", 0, 0, &[Function]),
    ("min", 0, 0, &[Function]),
    ("max", 0, 0, &[Function]),
    ("histogram(100)", 1, 1, &[Function]),
    ("derived", 0, 0, &[Function]),
    ("network(weights)", 1, 1, &[Function]),
    ("neurons(turn, thrust)", 1, MANY, &[Layer]),
    ("needs(chance)", 1, MANY, &[Helper]),
];

/// The annotations that make a function a measure.
pub const MEASURES: [&str; 7] = ["count", "sum", "mean", "min", "max", "histogram", "derived"];

pub fn annotation_named(name: &str) -> Option<&'static AnnotationForm> {
    ANNOTATIONS.iter().find(|(example, ..)| before_bracket(example) == name)
}

pub fn before_bracket(example: &str) -> &str {
    example.split_once('(').map_or(example, |(name, _)| name)
}

/// What a rule can do wrong, besides giving a field a wrong value. Each is a constant in the
/// shaders, for `require_that`.
pub const MISDEEDS: &[(&str, &str)] = &[
    ("ENDLESS_LOOP", "has a loop that does not end within its budget of rounds"),
    ("TOO_MANY_CHILDREN", "asks for more than 7 children"),
    ("UNKNOWN_CAUSE", "gives `die` a cause that `@deaths` does not list"),
    ("FAR_OUTSIDE", "puts `position` far outside the space"),
    ("BAD_AMOUNT", "deposits or takes an amount that is not a finite number"),
    ("AMOUNT_TOO_LARGE", "deposits or takes an amount beyond the limit of 1e9"),
    ("BAD_CHANCE", "gives `chance` a probability that is NaN"),
    ("NEGATIVE_TAKE", "takes a negative amount"),
    ("SECOND_TAKE", "takes from two cells of one lattice in one step"),
    ("BAD_PLACE", "uses a lattice or `noise` at a position that is NaN or infinite"),
    ("BAD_PRIORITY", "gives `claim` a priority that is NaN"),
    ("BAD_REACH", "returns a distance that is NaN or longer than `@reach`"),
    ("BAD_INDEX", "assigns to an index outside a wide array"),
    ("SETS_POSITION", "changes `position`, which with `@one_per_cell` only `move_to` can"),
    ("NO_AGENT", "sends to nobody, breeds with nobody, or asks for the id of nobody"),
    ("SECOND_MATE", "breeds with two mates in one step"),
    ("TOO_MANY_REQUESTS", "asks to make or break more than 32 links in one step"),
    ("BAD_GIFT", "sends an amount that is not a finite number within 1e9"),
    ("GIFTS_TOO_LARGE", "receives more in all than the type of that field holds"),
];
