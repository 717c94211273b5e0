//! The leads of the boards that share the values of some columns.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::io::{BufWriter, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use super::leads::{Leads, Sums};
use crate::board::Sides;
use crate::error::Result;
use crate::output::tables::{Cell, Column, ColumnType, Schema, TableFormat, TableWriter};
use crate::record::Rank;

/// The table that `stonecount --summary --by` prints.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups {
    /// What the two sides are.
    pub sides: Sides,
    by: Vec<Column>,
    /// By the [encoded](Cell::encode) values of the columns.
    leads: HashMap<Box<[u8]>, Leads>,
}

impl Groups {
    pub(super) fn new(by: Vec<Column>) -> Groups {
        Groups { sides: Sides::Colors, by, leads: HashMap::new() }
    }

    /// The columns whose values make the groups.
    pub fn columns(&self) -> &[Column] {
        &self.by
    }

    #[inline]
    pub(super) fn add(&mut self, key: &[u8], leads: &Leads) {
        match self.leads.get_mut(key) {
            Some(own) => own.merge(leads),
            None => _ = self.leads.insert(key.into(), *leads),
        }
    }

    pub(super) fn merge(&mut self, mut other: Groups) {
        if other.leads.len() > self.leads.len() {
            std::mem::swap(self, &mut other);
        }
        other.leads.into_iter().for_each(|(key, leads)| self.leads.entry(key).or_default().merge(&leads));
    }

    /// Each group's values and leads, sorted by the values. Ranks rise by strength, and unknown values come last.
    pub fn rows(&self) -> impl Iterator<Item = (Vec<Cell<'_>>, &Leads)> {
        let order = |(column, (one, other)): (&Column, (Cell, Cell))| match (column, &one, &other) {
            (Column::Rank(_), Cell::Text(one), Cell::Text(other)) => Rank::parse(one).cmp(&Rank::parse(other)),
            _ => one.compare(&other).unwrap_or(one.is_null().cmp(&other.is_null())),
        };
        let mut rows: Vec<_> = self.leads.iter().collect();
        rows.sort_unstable_by(|(one, _), (other, _)| {
            let mut orders = self.by.iter().zip(Cell::decode_all(one).zip(Cell::decode_all(other))).map(order);
            orders.find(|order| *order != Ordering::Equal).unwrap_or_else(|| one.cmp(other))
        });
        rows.into_iter().map(|(key, leads)| (Cell::decode_all(key).collect(), leads))
    }

    pub(crate) fn schema(&self) -> Schema {
        let [black, white] = if self.sides == Sides::Movers {
            ["mover_leads", "opponent_leads"]
        } else {
            ["black_leads", "white_leads"]
        };
        let mut schema = Schema::of(&self.by, self.sides);
        schema.fields.extend(["boards", black, white, "equal"].map(|name| (name, ColumnType::Integer)));
        schema.fields.extend(["mean_lead", "lead_sd"].map(|name| (name, ColumnType::Real)));
        schema
    }

    /// The rows under the [`schema`](Self::schema).
    pub(crate) fn cells(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.rows().map(|(mut cells, leads)| {
            cells.extend([leads.boards, leads.black_leads, leads.white_leads, leads.equal()].map(Cell::from));
            cells.extend([leads.mean(), leads.sd()].map(Cell::from));
            cells
        })
    }

    /// Writes the table.
    pub fn write(&self, format: TableFormat, out: &mut (dyn Write + Send)) -> Result<()> {
        let mut table = TableWriter::new(format, self.schema(), BufWriter::new(out))?;
        self.cells().try_for_each(|row| table.push(&row))?;
        Ok(table.finish()?.flush()?)
    }

    pub(super) fn to_sums(&self) -> Value {
        let value = |cell: Cell| match cell {
            // As text, a fraction is read back exactly.
            Cell::Real(number) => json!(number.to_string()),
            _ => cell.to_json(),
        };
        self.rows()
            .map(|(cells, leads)| json!([cells.into_iter().map(value).collect::<Value>(), leads.to_sums()]))
            .collect()
    }

    /// The inverse of [`to_sums`](Self::to_sums), for groups that must have so many `boards` in all.
    pub(super) fn from_sums(by: Vec<Column>, sides: Sides, sums: &Value, mut boards: u64) -> Option<Groups> {
        let (mut groups, mut key) = (Groups { sides, ..Groups::new(by) }, Vec::new());
        for group in sums.as_array()? {
            let values = group.get(0)?.as_array().filter(|values| values.len() == groups.by.len())?;
            key.clear();
            for (value, column) in values.iter().zip(&groups.by) {
                let cell = match column.column_type() {
                    _ if value.is_null() => Cell::Null,
                    ColumnType::Integer | ColumnType::Stones => value.as_i64()?.into(),
                    ColumnType::Real => value.as_str()?.parse::<f64>().ok().filter(|number| number.is_finite())?.into(),
                    ColumnType::Text => value.as_str()?.into(),
                    ColumnType::Date => Cell::Date(value.as_str()?.parse().ok()?),
                    ColumnType::Board | ColumnType::Reals => return None,
                };
                cell.encode(&mut key);
            }
            let leads = Leads::from_sums(Sums::deserialize(group.get(1)?).ok()?, boards)?;
            boards -= leads.boards;
            groups.add(&key, &leads);
        }
        (boards == 0 && !groups.by.is_empty()).then_some(groups)
    }
}
