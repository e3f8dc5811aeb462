//! Tables and agents as dicts of NumPy arrays. No value becomes a Python object on the way.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::Result;
use crate::export::{Numbers, Rows};
use crate::inputs::Inputs;
use crate::simulation::{Agents, LinkSource};
use crate::table::{Table, Values};

/// A column as `columns` in the package prepares it.
#[derive(FromPyObject)]
pub enum NumpyColumn<'py> {
    Floats(PyReadonlyArray1<'py, f64>),
    Integers(PyReadonlyArray1<'py, i64>),
    Texts(Vec<String>),
}

pub fn table_from(columns: Vec<(String, NumpyColumn<'_>)>) -> Table {
    columns.into_iter().fold(Table::new(), |table, (name, column)| match column {
        NumpyColumn::Floats(floats) => table.with(name, floats.as_array().to_vec()),
        NumpyColumn::Integers(integers) => table.with(name, integers.as_array().to_vec()),
        NumpyColumn::Texts(texts) => table.with(name, texts),
    })
}

#[derive(FromPyObject)]
pub enum GivenLinks<'py> {
    File(PathBuf),
    Columns(Vec<(String, NumpyColumn<'py>)>),
}

impl GivenLinks<'_> {
    pub fn read(self) -> Result<LinkSource> {
        match self {
            Self::File(path) => LinkSource::read(&path, &Inputs::Disk),
            Self::Columns(columns) => Ok(LinkSource::Table(table_from(columns).into())),
        }
    }
}

pub fn of_table(py: Python<'_>, table: Table) -> PyResult<Bound<'_, PyDict>> {
    let arrays = PyDict::new(py);
    for (name, values) in table.columns {
        match values {
            Values::Floats(floats) => arrays.set_item(name, floats.into_pyarray(py))?,
            Values::Integers(integers) => arrays.set_item(name, integers.into_pyarray(py))?,
            Values::Texts(texts) => arrays.set_item(name, texts)?,
        }
    }
    Ok(arrays)
}

pub fn of_agents(py: Python<'_>, agents: Agents) -> PyResult<Bound<'_, PyDict>> {
    of_rows(py, py.detach(move || agents.rows(0..agents.len())))
}

fn of_rows(py: Python<'_>, rows: Rows) -> PyResult<Bound<'_, PyDict>> {
    let arrays = PyDict::new(py);
    for (name, numbers) in rows.0 {
        match numbers {
            Numbers::Floats(floats) => arrays.set_item(name, floats.into_pyarray(py))?,
            Numbers::Doubles(floats) => arrays.set_item(name, floats.into_pyarray(py))?,
            Numbers::Integers(integers) | Numbers::Choices(integers, _) => {
                arrays.set_item(name, integers.into_pyarray(py))?
            }
            Numbers::Bools(bools) => arrays.set_item(name, bools.into_pyarray(py))?,
        }
    }
    Ok(arrays)
}
