//! Carries out the orders. Every change to a running world is made here, and recorded as an event.

use super::order::Order;
use super::restarts::{found, needed_bytes, refound};
use super::state::Shell;
use crate::app::groundwork::{Prepared, is_large};
use crate::app::panels::text::{time_at, words};
use crate::engine::ancestry::Wanted;
use crate::error::{Error, Result};
use crate::measure::fitting::Fitting;
use crate::scenario::{Change, Scenario};
use crate::simulation::Source;

impl Shell {
    /// Whether the next order waits for a replay, which must therefore go on.
    fn awaits_replay(&self) -> bool {
        self.session.seeking.is_some() && self.orders.0.front().is_some_and(Order::awaits_replay)
    }

    /// Whether no step may begin.
    pub(super) fn holds_steps(&self) -> bool {
        self.groundwork.task().is_some() || !(self.orders.0.is_empty() || self.awaits_replay())
    }

    /// For an idle world. Returns whether there were any.
    pub(super) fn work_off_orders(&mut self) -> Result<bool> {
        let done = self.groundwork.poll();
        let mut has_news = done.is_some();
        if let Some(done) = done {
            let outcome = done.and_then(|(order, prepared)| {
                self.prepared = prepared;
                self.carry_out(order)
            });
            self.prepared = Prepared::default();
            match std::mem::take(&mut self.is_stand_in) {
                true => outcome?,
                false => outcome.or_else(|error| self.excuse(error))?,
            }
        }
        while let Some(order) = self.next_order() {
            self.begin_order(order).or_else(|error| self.excuse(error))?;
            has_news = true;
        }
        Ok(has_news)
    }

    /// The next order, unless one is under way or its world's shaders are still being compiled.
    fn next_order(&mut self) -> Option<Order> {
        if self.groundwork.task().is_some() || self.awaits_replay() {
            return None;
        }
        let is_by_hand = self.scenario().events.past().iter().any(|event| event.gesture.is_some());
        let order = match self.orders.0.pop_front()? {
            Order::Restart => Order::Start(Source::Fresh(self.next_scenario()).into()),
            Order::Undo if !is_by_hand => Order::GoBack(None),
            order => order,
        };
        let is_ready = |scenario| self.preparation.is_ready_for(&self.gpu, scenario, self.format);
        if order.scenario().is_none_or(is_ready) {
            return Some(order);
        }
        self.orders.0.push_front(order);
        None
    }

    /// Carries it out at once, or first has its slow parts done on another thread.
    fn begin_order(&mut self, order: Order) -> Result<()> {
        let gpu = self.gpu.clone();
        if matches!(order, Order::Fit) {
            let (scenario, size) = (self.next_scenario(), self.panels.picture.1);
            self.groundwork.start(order, move |_, task| {
                task.rename("Measuring this GPU");
                Prepared {
                    fitting: Some(Fitting::measure(&gpu, &scenario, size)),
                    ..Prepared::default()
                }
            });
            return Ok(());
        }
        let earlier = match order {
            Order::GoBack(id) => {
                self.earlier.chosen(id).map(|run| (run.snapshot.clone(), run.origin.clone()))
            }
            _ => None,
        };
        let next = order.scenario().or(earlier.as_ref().map(|(saved, _)| &saved.scenario)).cloned();
        let reads_back = next.is_some() || matches!(order, Order::Snapshot(_) | Order::Autosave);
        // Most edits to a file need neither.
        if !reads_back
            || matches!(order, Order::Reload(..))
            || !next.iter().chain([self.scenario()]).any(is_large)
        {
            return self.carry_out(order);
        }
        // Without room for both runs, the old one has to go first, which the order sees to.
        let next = next
            .filter(|next| needed_bytes(&gpu, next).is_ok_and(|bytes| self.make_room_for(bytes)));
        let read = self.session.simulation.snapshot_reader()?;
        self.groundwork.start(order, move |order, task| {
            let snapshot = Some(read());
            let founded = next.and_then(|next| {
                task.rename(format!("Starting {}", next.preset));
                match order {
                    Order::Start(source) | Order::Open(_, source, _) => {
                        Some(found(&gpu, (**source).clone()))
                    }
                    Order::Preset(_) => Some(found(&gpu, Source::Fresh(next))),
                    _ => earlier.map(|(saved, origin)| refound(&gpu, &saved, &origin)),
                }
            });
            Prepared { snapshot, founded, fitting: None }
        });
        Ok(())
    }

    pub(super) fn carry_out(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Start(source) => {
                let started = self.start(&source);
                // A refused population must not stay on the slider.
                self.draft.scale = self.scenario().scale;
                started?;
            }
            Order::Restart => self.start(&Source::Fresh(self.next_scenario()))?,
            Order::Preset(scenario) => {
                self.start(&Source::Fresh(*scenario))?;
                self.watched = None;
            }
            Order::GoBack(run) => self.go_back(run)?,
            Order::Open(path, source, is_autosave) => match self.start(&source) {
                Err(error) if is_autosave => self.refuse_autosave(&path, &error),
                Err(error) => return Err(error.at(path.display())),
                Ok(()) => {
                    self.notices.news(format!("Opened {}", path.display()));
                    self.watched = None;
                    if matches!(*source, Source::Fresh(_)) && path.is_file() {
                        self.watch(&path, source.scenario());
                    }
                }
            },
            Order::Reload(name, versions) => {
                let is_about_it = |error: &Error| error.to_string().starts_with(&name);
                self.reload(*versions)
                    .map_err(|error| if is_about_it(&error) { error } else { error.at(&name) })?;
                self.pace.paused &= !std::mem::take(&mut self.is_halted);
                self.notices.news(format!("Reloaded {name}"));
            }
            Order::Change(change, gesture) => self.session.change(change, gesture)?,
            Order::Touch(touch, begins, gesture) => self.session.touch(touch, begins, gesture)?,
            Order::Experiment(gesture) => {
                if let Some((treatment, end)) =
                    self.lab.begin_trial(&mut self.session.simulation)?
                {
                    if treatment != Change::Set(Vec::new()) {
                        self.session.change(treatment, gesture)?;
                    }
                    (self.session.playback.stop_at, self.pace.paused) = (Some(end), false);
                }
            }
            Order::Seek(step) => self.session.seek(step)?,
            Order::Undo => {
                if let Some(event) = self.session.undo()? {
                    let (change, time) = (event.change.describe(), time_at(event.step));
                    self.notices.news(format!("Undid {change}. Back at {time}, paused"));
                    self.pace.paused = true;
                }
            }
            Order::Find(wanted, follows) => self.find(&wanted, follows)?,
            Order::Successor if self.session.needs_successor() => self.follow_successor()?,
            Order::Successor => {}
            Order::Snapshot(pending) => drop(pending.set(self.snapshot()?)),
            Order::Save(path, snapshot) => self.write_snapshot(path, snapshot),
            Order::Autosave => self.autosave_now()?,
            Order::Fit => {
                if let Some(fitting) = self.prepared.fitting.take().transpose()? {
                    self.notices.news(format!("The population is {fitting}"));
                    self.fitting = Some((self.draft.preset, fitting));
                    self.draft = self.draft.with_population(fitting.population);
                    self.orders.0.push_front(Order::Restart);
                }
            }
        }
        Ok(())
    }

    /// Takes an edited file: as an event if it changes only rules or live parameters, and otherwise
    /// as a new run.
    fn reload(&mut self, [before, mut edited]: [Scenario; 2]) -> Result<()> {
        let (running, seed) = (self.scenario().clone(), self.session.timeline.origin.scenario.seed);
        edited.seed = edited.seed.or(seed.filter(|_| edited.start_from == before.start_from));
        let has_same_plan = (edited.seed, &edited.start_from, edited.events.all())
            == (seed, &before.start_from, before.events.all());
        let gesture = self.panels.pointer.new_gesture();
        if has_same_plan && before.check_live_change(&edited).is_ok() {
            let settings = edited.differences_from(&before);
            return if settings.is_empty() {
                Ok(())
            } else {
                self.session.change(Change::Set(settings), gesture)
            };
        }
        let is_edit = edited.model != before.model && edited.world() == running.world();
        let text = edited
            .model
            .users_file()
            .filter(|_| is_edit && has_same_plan)
            .map(|file| file.text().to_owned());
        let Some(text) = text.filter(|_| running.model.users_file().is_some()) else {
            return self.start(&Source::Fresh(edited));
        };
        edited.keep_changes_of(&running);
        edited.scale.start_rows = running.scale.start_rows;
        if !self.session.simulation.can_take_rules(&edited)? {
            return self.start(&Source::Fresh(edited));
        }
        let settings = edited.differences_from(&running.with_rules(&text)?);
        self.keep_as_fallback()?;
        self.session.change(Change::Rules(text.into(), settings), gesture)?;
        self.session.untried = self.session.progress();
        Ok(())
    }

    fn find(&mut self, wanted: &Wanted, follows: bool) -> Result<()> {
        let Some(id) = self.session.simulation.find(wanted)? else {
            self.notices.news("Nobody alive fits that");
            return Ok(());
        };
        self.session.probe.look_for(id);
        (self.session.follows, self.session.approaches) = (follows, follows);
        Ok(())
    }

    fn follow_successor(&mut self) -> Result<()> {
        const FOLLOWING: &str = "Following the ";
        let dead = self.session.probe.selection.as_ref().map(|dead| (dead.id, dead.cause_of_death));
        if let Some(((dead, cause), (relation, _))) = dead.zip(self.session.find_successor()?) {
            let cause = cause.map_or(String::new(), |cause| format!(" ({})", words(cause)));
            self.notices.withdraw(FOLLOWING);
            self.notices.news(format!("{FOLLOWING}{relation} of #{dead}, which has died{cause}"));
        }
        Ok(())
    }
}
