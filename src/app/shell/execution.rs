//! Carries out the requests.

use super::request::{Prepared, Request, Returned, is_large};
use super::restarts::{found, needed_bytes, refound};
use super::state::Shell;
use crate::app::command::Phase;
use crate::app::notices::Subject;
use crate::app::panels::text::words;
use crate::app::session::compile_shaders;
use crate::engine::ancestry::Wanted;
use crate::error::Result;
use crate::measure::fitting::Fitting;
use crate::scenario::Change;
use crate::simulation::Source;

impl Shell {
    /// Whether the next request waits for a replay, which must therefore go on.
    fn awaits_replay(&self) -> bool {
        self.session.seeking.is_some()
            && self
                .requests
                .waiting
                .front()
                .is_some_and(|next| next.awaits_replay() || self.session.must_replay())
    }

    /// Whether no step may begin.
    pub(super) fn holds_steps(&self) -> bool {
        self.requests.in_hand.is_some()
            || self.window.is_away
            || (self.explore.is_open() && self.session.seeking.is_none())
            || self.comparison.as_ref().is_some_and(|it| it.holds(&self.session))
            || !(self.requests.waiting.is_empty() || self.awaits_replay())
    }

    /// For an idle world. Returns whether there were any.
    pub(super) async fn work_off_requests(&mut self) -> Result<bool> {
        let returned = self.requests.poll();
        let mut has_news = returned.is_some();
        if let Some(returned) = returned {
            let outcome = self.take_back(returned).await;
            self.survey_branches();
            match std::mem::take(&mut self.requests.owes_first_run) {
                true => outcome?,
                false => outcome.or_else(|error| self.excuse(error))?,
            }
        }
        while let Some(request) = self.next_request() {
            self.begin_request(request).await.or_else(|error| self.excuse(error))?;
            self.survey_branches();
            has_news = true;
        }
        if self.session.is_vacated && self.requests.in_hand.is_none() {
            return Err(self.gpu.give_up("neither the new run nor the old one could be started"));
        }
        Ok(has_news)
    }

    /// Goes on with a request whose work in the background is done.
    pub(super) async fn take_back(&mut self, returned: Result<Returned>) -> Result<()> {
        let (request, prepared) = returned?;
        let Some(prepared) = prepared else { return self.begin_request(request).await };
        self.requests.prepared = prepared;
        let outcome = self.carry_out(request).await;
        self.requests.prepared = Prepared::default();
        outcome
    }

    /// The next request, unless one is under way.
    fn next_request(&mut self) -> Option<Request> {
        let is_spoiled = self.session.simulation.fault().is_some() || self.session.is_vacated;
        if self.requests.in_hand.is_some() || self.awaits_replay() || is_spoiled {
            return None;
        }
        if self.would_lose_end(self.requests.waiting.front()?) {
            return Some(Request::HoldEnd);
        }
        let is_by_hand = self.scenario().events.last_by_hand().is_some();
        Some(match self.requests.waiting.pop_front()? {
            Request::Restart => self.restart(),
            Request::Undo if !is_by_hand => Request::GoBack(None),
            request => request,
        })
    }

    fn restart(&self) -> Request {
        let version = self.files.watched.as_ref().map(|watched| watched.scenario.clone().into());
        Request::StartOver(Source::Fresh(self.next_scenario()).into(), version)
    }

    /// Carries it out at once, or first has its slow parts done in the background.
    async fn begin_request(&mut self, request: Request) -> Result<()> {
        let (gpu, format) = (self.gpu.clone(), self.format);
        if let Some(next) = request.scenario().cloned()
            && self.requests.note_compiled(&next.model)
        {
            let task = format!("Compiling the shaders of {}", next.preset);
            self.requests.prepare(task, async move || {
                compile_shaders(&gpu, &next, format).await;
                (request, None)
            });
            return Ok(());
        }
        if matches!(request, Request::Fit) {
            let (scenario, size) = (self.next_scenario(), self.panels.picture.1);
            self.requests.prepare("Measuring this GPU".to_owned(), async move || {
                let fitting = Some(Fitting::measure(&gpu, &scenario, size).await);
                (request, Some(Prepared { fitting, ..Prepared::default() }))
            });
            return Ok(());
        }
        let earlier = match request {
            Request::GoBack(id) => self.earlier.chosen(id),
            Request::Redo => self.run_to_redo(),
            _ => None,
        };
        let earlier = earlier.map(|run| (run.snapshot.clone(), run.origin.clone()));
        let next =
            request.scenario().or(earlier.as_ref().map(|(saved, _)| &saved.scenario)).cloned();
        let rules = request.new_rules(self.scenario());
        let task = match (&request, &next) {
            // It only finds out what the edit does.
            (Request::Reload(..) | Request::Rewrite(_), _) => None,
            (_, Some(next)) => Some(format!("Starting {}", next.preset)),
            _ if rules.is_some() => Some("Changing the rules".to_owned()),
            (Request::Snapshot(_) | Request::Autosave | Request::HoldEnd, _) => {
                Some("Reading the world back".to_owned())
            }
            _ => None,
        };
        let task =
            task.filter(|_| next.iter().chain(&rules).chain([self.scenario()]).any(is_large));
        let Some(task) = task else { return self.carry_out(request).await };
        let mut read = None;
        match next.as_ref().map(|next| needed_bytes(&gpu, next)) {
            // It is refused at once.
            Some(Err(_)) => return self.carry_out(request).await,
            // Without room for both runs, the old one is read back and goes first.
            Some(Ok(needed)) if !self.make_room_for(needed) => {
                if self.session.end.is_none() {
                    self.requests.waiting.push_front(request);
                    self.requests.waiting.push_front(Request::HoldEnd);
                    return Ok(());
                }
                self.keep_as_fallback().await?;
                self.session.vacate().await?;
            }
            _ => read = Some(self.session.simulation.snapshot_reader().await?),
        }
        self.requests.prepare(task, async move || {
            let mut prepared = Prepared::default();
            if let Some(read) = read {
                prepared.snapshot = Some(read().await);
            }
            if let (Some(Ok(snapshot)), Some(rules)) = (&prepared.snapshot, &rules) {
                prepared.successor = Some(snapshot.clone().successor(&gpu, rules).await);
            }
            prepared.founded = match (next, &request) {
                (None, _) => None,
                (
                    _,
                    Request::Start(source)
                    | Request::StartOver(source, _)
                    | Request::Open(_, source, _),
                ) => Some(found(&gpu, (**source).clone()).await),
                (Some(next), Request::Preset(..) | Request::TakeIn(_)) => {
                    Some(found(&gpu, Source::Fresh(next)).await)
                }
                _ if let Some((saved, origin)) = &earlier => {
                    Some(refound(&gpu, saved, origin).await)
                }
                _ => None,
            };
            (request, Some(prepared))
        });
        Ok(())
    }

    /// Boxed, since its future is as large as that of any request.
    pub(super) fn carry_out(&mut self, request: Request) -> impl Future<Output = Result<()>> {
        Box::pin(self.dispatch(request))
    }

    async fn dispatch(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Start(source) => {
                self.start(&source).await?;
                // The window's first run takes over from its stand-in.
                if self.requests.owes_first_run {
                    self.adopt_own_view();
                }
            }
            Request::Restart => self.requests.waiting.push_front(self.restart()),
            Request::StartOver(source, version) => {
                let started = self.start(&source).await;
                // A refused population must not stay on the slider.
                self.draft.scenario.scale = self.scenario().scale;
                started?;
                self.begin_with(version.map(|version| *version));
            }
            Request::Preset(scenario, opening) => {
                self.start(&Source::Fresh(*scenario)).await?;
                self.adopt_own_view();
                (self.files.watched, self.editor) = (None, None);
                opening.into_iter().for_each(|opening| self.adopt_opening(opening));
            }
            Request::GoBack(run) => self.go_back(run).await?,
            Request::Open(path, source, is_autosave) => match self.start(&source).await {
                Err(error) if is_autosave => self.refuse_autosave(&path, &error),
                Err(error) => return Err(error.at(path.display())),
                Ok(()) => {
                    self.notices.news(format!("Opened {}", path.display()));
                    self.adopt_own_view();
                    (self.files.watched, self.editor) = (None, None);
                    let is_file = crate::files::length(&path).is_some();
                    if matches!(*source, Source::Fresh(_)) && is_file {
                        self.watch(&path, source.scenario());
                    }
                    if !is_autosave && is_file {
                        self.note_recent(&path, &source.scenario().description);
                    }
                }
            },
            Request::Reload(name, edited) => self.reload(&name, *edited).await?,
            Request::Rewrite(edited) => self.rewrite(*edited).await?,
            Request::Portrait(key, viewpoint) => self.take_portrait(key, &viewpoint).await?,
            Request::TakeIn(edit) => self.take_in(*edit).await?,
            Request::Change(change, gesture) => self.change(change, gesture).await?,
            Request::Touch(touch, phase, gesture) => {
                if let Some(change) = self.session.aim(touch, phase == Phase::First).await? {
                    self.change(change, gesture).await?;
                }
            }
            Request::Experiment(gesture) => {
                if let Some((treatment, end)) =
                    self.lab.begin_trial(&mut self.session.simulation).await?
                {
                    if treatment != Change::Set(Vec::new()) {
                        self.session.timeline.mark_fork(&mut self.session.simulation)?;
                        let control = self.keep_way_to(end);
                        self.change(treatment, gesture).await?;
                        self.survey_branches();
                        self.compare(control, true);
                    }
                    self.session.playback.stop_at = Some(end);
                    self.pace.set_paused(false);
                }
            }
            Request::HoldEnd => self.hold_end().await?,
            Request::Seek(step) => self.session.seek(step).await?,
            Request::RunTo(step) => self.session.playback.until = step,
            Request::Undo => self.undo().await?,
            Request::Redo => self.redo().await?,
            Request::Switch(number) => self.switch(number).await?,
            Request::Find(wanted) => self.find(&wanted, None).await?,
            Request::FollowFamily(id) => self.find(&self.session.member_of(id), Some(id)).await?,
            Request::Successor if self.session.needs_successor() => self.follow_successor().await?,
            Request::Successor => {}
            Request::Snapshot(pending) => drop(pending.set(self.snapshot().await?)),
            Request::Save(path, snapshot) => self.write_snapshot(path, snapshot),
            Request::Hash => self.hash_shared_step().await?,
            Request::Autosave => self.autosave_now().await?,
            Request::Fit => {
                if let Some(fitting) = self.requests.prepared.fitting.take().transpose()? {
                    self.notices.news(format!("The population is {fitting}"));
                    self.draft.fit(fitting);
                    self.requests.waiting.push_front(Request::Restart);
                }
            }
        }
        Ok(())
    }

    /// Selects and follows. Its successors must be of `family`, if that is given.
    async fn find(&mut self, wanted: &Wanted, family: Option<u64>) -> Result<()> {
        let session = &mut self.session;
        let Some(id) = session.simulation.find(wanted).await? else {
            self.notices.news("Nobody alive fits that");
            return Ok(());
        };
        session.probe.look_for(id);
        (session.follows, session.approaches, session.followed_family) = (true, true, family);
        Ok(())
    }

    async fn follow_successor(&mut self) -> Result<()> {
        let dead = self
            .session
            .probe
            .selection
            .as_ref()
            .map(|dead| (dead.id, dead.cause_of_death.clone()));
        let Some((dead, cause)) = dead else { return Ok(()) };
        let cause = cause.map_or(String::new(), |cause| format!(" ({})", words(&cause)));
        let news = match (self.session.find_successor().await?, self.session.followed_family) {
            (Some((relation, _)), _) => {
                format!("Following {relation} of #{dead}, which has died{cause}")
            }
            (None, Some(_)) => format!("#{dead} has died{cause}, and its family has nobody left"),
            (None, None) => return Ok(()),
        };
        self.notices.news_on(Subject::Following, news);
        Ok(())
    }
}
