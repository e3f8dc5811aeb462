//! The island's rules in plain serial code, by brute force, for the tests to compare with.

use std::collections::HashMap;
use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::super::layout::{CARRION_UNIT, PLOT, SWEEP_STEPS};
use super::super::{CELL, Parameters};
use super::map::Map;
use crate::engine::clock::Clock;
use crate::engine::hash::mix_bits;
use crate::testing::{Random, STEP_SECONDS, claim_key, compacted};

const STALKER: u32 = 1;
const SPRITE: u32 = 2;
const WANDER: u32 = 0;
const FORAGE: u32 = 1;
const FLEE: u32 = 2;
const PURSUE: u32 = 3;
const MATE: u32 = 4;
const REST: u32 = 5;

/// The columns, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Animal {
    pub position: Vec3,
    pub species: u32,
    pub heading: f32,
    pub pace: f32,
    pub goal: Vec2,
    pub energy: f32,
    pub health: f32,
    pub age: f32,
    pub cooldown: f32,
    pub state: u32,
    pub hunger: f32,
    pub fear: f32,
    pub sprint: f32,
    pub genes: Genes,
    pub id: u64,
    /// Both parents, and the founder.
    pub ancestors: [u64; 3],
    pub generation: u32,
    pub kills: u32,
    pub meal: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Genes {
    size: f32,
    speed: f32,
    sense: f32,
    metabolism: f32,
    armor: f32,
    aggression: f32,
    fertility: f32,
    nocturnal: f32,
}

impl Animal {
    fn place(&self) -> Vec2 {
        self.position.xz()
    }

    pub fn velocity(&self) -> Vec2 {
        self.pace * Vec2::from_angle(self.heading * TAU)
    }
}

/// What an animal lays claim to in a step.
#[derive(Clone, Copy, Default)]
pub struct Claim {
    prey: Option<usize>,
    mate: Option<usize>,
    plot: Option<usize>,
}

/// A cause of death or 0, and the mate if it leads a pair.
pub type Fate = (u32, Option<usize>);

/// One step, from the sorted animals and the plots as they were at its start.
pub struct Rules {
    pub p: Parameters,
    pub clock: Clock,
    pub before: Vec<Animal>,
    pub map: Map,
}

impl Rules {
    fn daylight(&self) -> f32 {
        let (length, first) = self.p.day_steps();
        let phase = ((self.clock.step + u64::from(first)) % u64::from(length)) as f32;
        let height = -(TAU * phase / length as f32).cos();
        let t = (0.5 + 0.5 * height / self.p.day.twilight).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }

    fn herd(&self, me: &Animal) -> (usize, u32) {
        (self.map.island_at(me.place()), me.species)
    }

    fn sight(&self, me: &Animal) -> f32 {
        let Parameters { day, senses, .. } = &self.p;
        let eyes = day.night_sense * (1.0 - self.daylight()) - day.dazzle * self.daylight();
        (senses.range + senses.range_gain * me.genes.sense) * (1.0 + eyes * me.genes.nocturnal)
    }

    fn is_ready(&self, me: &Animal) -> bool {
        let age = self.p.body.maturity + self.p.body.size_maturity * me.genes.size;
        let is_mature = me.age >= age * self.p.species()[me.species as usize].maturity;
        is_mature && me.cooldown <= 0.0 && me.energy > self.p.mating.energy
    }

    fn hunger_at(&self, me: &Animal) -> f32 {
        (1.0 - me.energy / self.p.species()[me.species as usize].max_energy).clamp(0.0, 1.0)
    }

    fn has_turn(&self, me: &Animal) -> bool {
        let depth = -2.0 * self.map.world.corner[1];
        let row = (me.position.z + depth / 2.0) * ((depth / CELL.z).floor() / depth);
        let interval = u64::from(self.p.senses.interval);
        me.state == PURSUE || row as u64 % interval == self.clock.step % interval
    }

    fn food_for(&self, me: &Animal, plot: usize) -> f32 {
        let plot = self.map.plots[plot];
        match (me.species, plot.height < 0.0) {
            (STALKER, _) => 0.0,
            (SPRITE, true) => plot.crop.max(0.0) + plot.carrion as f32 / CARRION_UNIT,
            (SPRITE, false) => plot.carrion as f32 / CARRION_UNIT,
            (_, is_sea) => f32::from(!is_sea) * plot.crop.max(0.0),
        }
    }

    /// Each animal with its new state and goal, and its claims.
    pub fn forces(&self) -> (Vec<Animal>, Vec<Claim>) {
        let herds: Vec<_> = self.before.iter().map(|me| self.herd(me)).collect();
        (0..self.before.len()).map(|index| self.decide(index, &herds)).unzip()
    }

    fn decide(&self, index: usize, herds: &[(usize, u32)]) -> (Animal, Claim) {
        let (Parameters { senses, drives, hunting, feeding, .. }, map) = (&self.p, &self.map);
        let mut me = self.before[index];
        let (place, sight, island) = (me.place(), self.sight(&me), herds[index].0);
        // `weight` stretches a distance, and is infinite for those that do not count.
        let nearest = |range: f32, weight: &dyn Fn(&Animal) -> f32| {
            let others = self.before.iter().enumerate();
            let others =
                others.filter(|(i, _)| range > 0.0 && *i != index && herds[*i].0 == island);
            let away = others.map(|(i, other)| (i, weight(other) * other.place().distance(place)));
            away.filter(|(_, d)| *d < range).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(i, _)| i)
        };
        let only = |counts: bool| if counts { 1.0 } else { f32::INFINITY };
        let is_exposed =
            |a: &Animal| a.species == 0 || (a.species == SPRITE && a.position.y >= 0.0);
        let hunts = me.species == STALKER && me.energy < hunting.below_energy && me.sprint >= 0.0;
        let appetite = if me.state == FORAGE { drives.sated } else { drives.hungry };
        let is_peckish = me.species != STALKER && me.hunger > appetite;
        let (cap, islands) = (map.world.soft_caps[me.species as usize], map.world.islands);
        let heads = herds.iter().filter(|herd| **herd == herds[index]).count() as u32;
        let has_room = heads < (cap + islands - 1 - island as u32) / islands;

        let threat = nearest(senses.alarm * sight * f32::from(is_exposed(&me)), &|other| {
            only(other.species == STALKER)
        });
        let prey = nearest(sight * f32::from(hunts), &|other| {
            only(is_exposed(other)) / [1.0, 1.0, hunting.sprite_keenness][other.species as usize]
        });
        let mate = nearest(senses.mate_range * f32::from(self.is_ready(&me) && has_room), &|o| {
            only(o.species == me.species && self.is_ready(o))
        });
        let at = |other: usize| self.before[other].place();
        let touches = |other: &usize| at(*other).distance(place) < senses.contact;
        let claim = Claim {
            prey: prey.filter(|other| me.state == PURSUE && touches(other)),
            mate: mate.filter(|other| me.state == MATE && touches(other)),
            plot: Some(map.plot_at(place))
                .filter(|plot| me.state == FORAGE && self.food_for(&me, *plot) > 0.0),
        };
        if !self.has_turn(&me) {
            return (me, claim);
        }

        let away = |plot: usize| map.middle(plot).distance(place);
        let appeal = |plot: usize| self.food_for(&me, plot) / (away(plot) + feeding.softening);
        let food = (map.plots_of(island).rev())
            .filter(|&p| is_peckish && self.food_for(&me, p) >= feeding.morsel && away(p) < sight)
            .max_by(|a, b| appeal(*a).total_cmp(&appeal(*b)));
        let sleepiness = self.p.species()[me.species as usize].sleepiness;
        let is_drowsy =
            me.hunger < sleepiness * (1.0 - self.daylight()) * (1.0 - me.genes.nocturnal);
        let is_hungry = is_peckish || hunts;
        let ahead = |turn: f32| place + sight * Vec2::from_angle((me.heading + turn) * TAU);
        let corner = map.world.corner;
        (me.state, me.goal) = if let Some(threat) = threat {
            me.fear = 1.0;
            (FLEE, place + sight * (place - at(threat)).normalize_or_zero())
        } else if me.fear > 0.0 {
            (FLEE, ahead(0.0))
        } else if me.sprint < 0.0 {
            (REST, place)
        } else if let Some(mate) = mate.filter(|_| !(hunts && me.state == PURSUE)) {
            (MATE, at(mate))
        } else if let Some(prey) = prey {
            (PURSUE, at(prey))
        } else if is_drowsy || (me.health < drives.wounded && !is_hungry) {
            (REST, place)
        } else if let Some(plot) = food {
            let (spot, middle) = (map.spot(plot), map.middle(plot));
            let beside = spot + feeding.standoff * (place - spot).normalize_or_zero();
            (FORAGE, beside.clamp(middle - 0.4 * PLOT, middle + 0.4 * PLOT))
        } else {
            let mut random = Random::new(self.clock, me.id, 3);
            let wander = (WANDER, ahead(random.signed() * self.p.motion.meander / 360.0));
            let chance = senses.interval as f32 * STEP_SECONDS / drives.memory_span;
            if is_hungry && (random.unit() < chance || me.meal.distance(place) <= senses.contact) {
                me.meal = corner;
            }
            if is_hungry && me.meal != corner { (FORAGE, me.meal) } else { wander }
        };
        me.goal = me.goal.clamp(corner, -corner);
        (me, claim)
    }

    pub fn integrate(&self, me: &mut Animal, map: &mut Map) {
        let (motion, genes, place) = (&self.p.motion, me.genes, me.place());
        let speed = (motion.speed + motion.speed_gain * genes.speed)
            * (1.0 - motion.armor_drag * genes.armor)
            * (1.0 - motion.wound_drag * (1.0 - me.health))
            * (1.0 + self.p.day.night_speed * genes.nocturnal * (1.0 - self.daylight()));
        let efforts = [motion.wander, motion.forage, motion.flee, motion.pursue, motion.mate, 0.0];
        let wish = ((me.goal - place) / motion.arrival).clamp_length_max(1.0)
            * (speed * efforts[me.state as usize]);

        let (height, slope) = map.surface(place);
        let depth = -height / self.p.species()[me.species as usize].wading;
        let corner = map.corner(map.island_at(place));
        let inland = corner + map.tile() / 2.0 - place;
        let back = if inland.length() > map.world.radius - PLOT { inland } else { slope };
        let back = back.normalize_or_zero();
        let turning = (-wish.dot(back)).max(0.0) * depth.clamp(0.0, 1.0);
        let wanted =
            wish + back * (turning + speed * motion.wander * (depth - 1.0).clamp(0.0, 1.0));

        let velocity = me.velocity().lerp(wanted, motion.agility * STEP_SECONDS);
        let halts = me.state == REST && velocity.length().max(wanted.length()) < motion.halt;
        let velocity = if halts { Vec2::ZERO } else { velocity };
        (me.pace, me.heading) = (velocity.length(), velocity.to_angle() / TAU);
        let place = (place + velocity * STEP_SECONDS)
            .clamp(corner + PLOT / 2.0, corner + map.tile() - PLOT / 2.0);
        me.position = Vec3::new(place.x, map.surface(place).0.max(-0.2), place.y);
        if me.species == SPRITE {
            let plot = map.plot_at(place);
            map.plots[plot].trail = 1.0;
        }
    }

    /// Who gets each thing that was claimed.
    fn winners<K: Eq + std::hash::Hash>(
        &self,
        claims: impl Iterator<Item = (usize, K)>,
    ) -> HashMap<K, usize> {
        let mut claims: Vec<_> = claims.collect();
        claims.sort_by_key(|(claimant, _)| claim_key(self.clock, *claimant));
        claims.into_iter().map(|(claimant, thing)| (thing, claimant)).collect()
    }

    pub fn metabolism(&self, all: &mut [Animal], claims: &[Claim], map: &mut Map) -> Vec<Fate> {
        let Parameters { hunting, feeding, carrion, body, .. } = &self.p;
        let claims = || claims.iter().enumerate();
        let holders = self.winners(claims().filter_map(|(i, c)| Some((i, c.prey.or(c.mate)?))));
        let (mut meals, mut wounds) = (vec![0.0; all.len()], vec![0.0; all.len()]);
        for (&prey, &hunter) in holders.iter().filter(|(p, h)| all[**p].species != all[**h].species)
        {
            let (own, its) = (all[hunter].genes, all[prey].genes);
            let force = hunting.aggression_damage * own.aggression + hunting.size_damage * own.size;
            let hide = hunting.armor_protection * its.armor + hunting.size_protection * its.size;
            wounds[prey] = (hunting.damage + force) / (1.0 + hide) * STEP_SECONDS;
            meals[hunter] =
                f32::from(wounds[prey] >= all[prey].health) * hunting.meal * (body.bulk + its.size);
        }
        for (plot, diner) in self.winners(claims().filter_map(|(i, c)| Some((i, c.plot?)))) {
            let plot = &mut map.plots[plot];
            let bite =
                (feeding.bite + feeding.bite_gain * all[diner].genes.aggression) * STEP_SECONDS;
            if all[diner].species == SPRITE && plot.carrion > 0 {
                let taken = plot.carrion.min((bite * CARRION_UNIT) as u32);
                (meals[diner], plot.carrion) = (taken as f32 / CARRION_UNIT, plot.carrion - taken);
            } else {
                meals[diner] = bite.min(plot.crop);
                plot.crop -= meals[diner];
            }
        }

        let mut fates = Vec::new();
        for (index, me) in all.iter_mut().enumerate() {
            let cause = self.live(me, &self.before[index], meals[index], wounds[index]);
            let share = [0.0, carrion.after_kill, 1.0, 1.0][cause as usize];
            let plot = map.plot_at(self.before[index].place());
            let left = carrion.amount * (body.bulk + me.genes.size) * share;
            map.plots[plot].carrion += (left * CARRION_UNIT) as u32;
            fates.push((cause, None));
        }
        let paired = claims().filter_map(|(i, claim)| Some((i, claim.mate?)));
        let paired = paired.filter(|(i, mate)| holders[mate] == *i && holders.get(i) == Some(mate));
        for leader in self.winners(paired.map(|(i, _)| (i, self.herd(&all[i])))).into_values() {
            let mate = holders[&leader];
            fates[leader].1 = (fates[leader].0 == 0 && fates[mate].0 == 0).then_some(mate);
        }
        fates
    }

    /// Returns the cause of death, or 0.
    fn live(&self, me: &mut Animal, before: &Animal, meal: f32, wound: f32) -> u32 {
        let Parameters { upkeep, feeding, hunting, drives, body, .. } = &self.p;
        let (genes, species) = (me.genes, self.p.species()[me.species as usize]);
        let costs = upkeep.frame
            + upkeep.size * genes.size
            + upkeep.speed * genes.speed
            + upkeep.sense * genes.sense
            + upkeep.aggression * genes.aggression
            + upkeep.fertility * genes.fertility;
        let burn = upkeep.base * (upkeep.idle_metabolism + genes.metabolism) * costs * species.burn;
        let burn = burn * if me.state == REST { upkeep.rest } else { 1.0 };
        let gain = meal * (feeding.digestion + feeding.digestion_gain * genes.metabolism);
        me.energy = (me.energy + gain - burn * STEP_SECONDS).clamp(0.0, species.max_energy);
        me.health += if wound > 0.0 { -wound } else { body.healing * STEP_SECONDS };
        me.health = me.health.clamp(0.0, 1.0);
        me.age += STEP_SECONDS;
        me.cooldown = (me.cooldown - STEP_SECONDS).max(0.0);
        me.hunger += (self.hunger_at(me) - me.hunger) * STEP_SECONDS / drives.hunger_lag;
        me.fear = (me.fear - STEP_SECONDS / drives.fear_span).max(f32::from(wound > 0.0));
        me.sprint = match me.state {
            PURSUE if me.sprint + STEP_SECONDS >= hunting.sprint => -hunting.recovery,
            PURSUE => me.sprint + STEP_SECONDS,
            _ => me.sprint.signum() * (me.sprint.abs() - STEP_SECONDS).max(0.0),
        };
        if meal > 0.0 {
            me.meal = before.place();
        }
        if meal > 0.0 && me.species == STALKER {
            (me.sprint, me.kills) = (-hunting.digestion, me.kills + 1);
        }

        let luck = mix_bits(mix_bits(me.id as u32).wrapping_add((me.id >> 32) as u32));
        let lifespan = body.lifespan
            + body.size_lifespan * genes.size
            + body.armor_lifespan * genes.armor
            + body.luck_lifespan * luck as f32 / 2f32.powi(32);
        let causes =
            [me.health <= 0.0, me.energy <= 0.0, before.age >= lifespan * species.lifespan];
        causes.iter().position(|holds| *holds).map_or(0, |cause| cause as u32 + 1)
    }

    /// The survivors and the children.
    pub fn reproduce(&self, mut all: Vec<Animal>, fates: &[Fate], first_id: u64) -> Vec<Animal> {
        let pairs = fates.iter().enumerate().filter_map(|(i, fate)| Some([i, fate.1?]));
        let mut children = Vec::new();
        for (pair, id) in pairs.zip(first_id..) {
            children.push(self.child(pair.map(|parent| all[parent]), id));
            for parent in pair {
                let parent = &mut all[parent];
                parent.energy -= self.p.mating.cost;
                parent.cooldown = self.p.species()[parent.species as usize].cooldown
                    * (self.p.mating.slowness - parent.genes.fertility);
            }
        }
        let slots =
            all.into_iter().zip(fates).map(|(animal, fate)| (fate.0 == 0).then_some(animal));
        compacted(slots.collect(), children)
    }

    fn child(&self, [first, second]: [Animal; 2], id: u64) -> Animal {
        let mut random = Random::new(self.clock, id, 4);
        let parents: [[f32; 8]; 2] = bytemuck::cast([first.genes, second.genes]);
        let genes = [0, 4].map(|half| {
            let (picks, radii, turns) = (random.bits(), random.in_square(), random.in_square());
            let noise = [0, 1]
                .map(|i| (-2.0 * (1.0 - radii[i]).ln()).sqrt() * Vec2::from_angle(turns[i] * TAU));
            [0, 1, 2, 3].map(|i| {
                let gene = parents[(picks >> i & 1) as usize][half + i];
                (gene + self.p.mating.mutation * noise[i / 2][i % 2]).clamp(0.0, 1.0)
            })
        });
        let child = Animal {
            position: first.position.midpoint(second.position),
            species: first.species,
            goal: first.goal,
            energy: self.p.mating.child_energy,
            health: 1.0,
            state: REST,
            meal: first.meal,
            generation: first.generation.max(second.generation) + 1,
            genes: bytemuck::cast(genes),
            id,
            ancestors: [first.id, second.id, first.ancestors[2]],
            ..Animal::zeroed()
        };
        Animal { hunger: self.hunger_at(&child), ..child }
    }

    pub fn regrow(&self, map: &mut Map) {
        let (food, side) = (&self.p.food, map.side());
        let (sweep, seconds) = (u64::from(SWEEP_STEPS), SWEEP_STEPS as f32 * STEP_SECONDS);
        let slice = map.plots.len().div_ceil(SWEEP_STEPS as usize);
        let light = food.night_growth + (food.day_growth - food.night_growth) * self.daylight();
        let trails: Vec<_> = map.plots.iter().map(|plot| plot.trail > 0.0).collect();
        for (index, plot) in map.plots.iter_mut().enumerate() {
            let turn = (index / slice) as u64;
            if turn == self.clock.step % sweep && plot.crop >= 0.0 {
                let around = [index, index - 1, index + 1, index - side, index + side];
                let rate = if plot.height < 0.0 { food.algae_growth } else { food.plant_growth };
                let boost = if around.iter().any(|i| trails[*i]) { food.trail_growth } else { 1.0 };
                plot.crop = (plot.crop + rate * light * boost * seconds).min(1.0);
            }
            if turn == (self.clock.step + sweep / 2) % sweep {
                let rotted = self.p.carrion.rot * seconds * CARRION_UNIT;
                plot.carrion = plot.carrion.saturating_sub(rotted as u32);
                plot.trail = (plot.trail - seconds / food.trail_life).max(0.0);
            }
        }
    }
}
