//! Rows as a Parquet file, with a row group for each batch. A choice is its name.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, FloatType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnPath, Type};

use super::{Numbers, Rows};

/// The crate wants a writer that can cross threads, so it gets a buffer, which is then passed on.
pub struct ParquetWriter(SerializedFileWriter<Vec<u8>>);

impl ParquetWriter {
    /// For rows with these columns.
    pub fn new(rows: &Rows) -> io::Result<Self> {
        let mut properties = (WriterProperties::builder().set_compression(Compression::SNAPPY))
            .set_created_by(concat!("teem version ", env!("CARGO_PKG_VERSION")).to_owned());
        let mut fields = Vec::new();
        for (name, numbers) in &rows.0 {
            let (physical, logical) = match numbers {
                Numbers::Floats(_) => (Physical::FLOAT, None),
                Numbers::Doubles(_) => (Physical::DOUBLE, None),
                Numbers::Integers(_) => (Physical::INT64, None),
                Numbers::Bools(_) => (Physical::BOOLEAN, None),
                Numbers::Choices(..) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            };
            // Floats and ids seldom repeat, so a dictionary of them would only cost time.
            if matches!(physical, Physical::FLOAT | Physical::DOUBLE) || name == "id" {
                properties =
                    properties.set_column_dictionary_enabled(ColumnPath::from(&**name), false);
            }
            let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
            fields.push(Arc::new(field.with_repetition(Repetition::REQUIRED).build()?));
        }
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        Ok(Self(SerializedFileWriter::new(Vec::new(), schema.into(), properties.build().into())?))
    }

    pub fn write(&mut self, rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
        if rows.len() > 0 {
            self.add_group(rows)?;
        }
        self.0.flush()?;
        out.write_all(&std::mem::take(self.0.inner_mut()))
    }

    fn add_group(&mut self, rows: &Rows) -> Result<(), ParquetError> {
        let mut group = self.0.next_row_group()?;
        for (_, numbers) in &rows.0 {
            let Some(mut column) = group.next_column()? else { break };
            match numbers {
                Numbers::Floats(it) => column.typed::<FloatType>().write_batch(it, None, None),
                Numbers::Doubles(it) => column.typed::<DoubleType>().write_batch(it, None, None),
                Numbers::Integers(it) => column.typed::<Int64Type>().write_batch(it, None, None),
                Numbers::Bools(it) => column.typed::<BoolType>().write_batch(it, None, None),
                Numbers::Choices(choices, names) => {
                    let names: Vec<_> = names.iter().map(|name| ByteArray::from(&**name)).collect();
                    let name = |choice: &i64| names.get(*choice as usize).cloned();
                    let texts = choices.iter().map(|it| name(it).unwrap_or_else(|| "".into()));
                    column.typed::<ByteArrayType>().write_batch(&Vec::from_iter(texts), None, None)
                }
            }?;
            column.close()?;
        }
        group.close().map(drop)
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.0.into_inner()?)
    }
}
