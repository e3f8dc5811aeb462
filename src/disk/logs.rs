//! The files that grow as a run goes on.

use std::io::{BufWriter, Write};

use crate::error::{Error, Result};
use crate::files::Log;
use crate::measure::Sink;

impl Sink for BufWriter<Log> {
    fn line(&mut self, text: &str) -> Result<()> {
        writeln!(self, "{text}").map_err(Error::file(self.get_ref().path()))
    }

    fn flush(&mut self) -> Result<()> {
        Write::flush(self).map_err(Error::file(self.get_ref().path()))
    }

    fn sync(&mut self) -> Result<()> {
        Sink::flush(self).and_then(|()| self.get_ref().sync())
    }
}
