//! A figure over a grid of two settings, as SVG.

use std::error::Error;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::chart::FONT;
use crate::render::RAMP;

/// In pixels.
const GRID: (i32, i32) = (600, 300);
const CORNER: (i32, i32) = (130, 12);
/// The room that a number needs.
const LABEL: (i32, i32) = (58, 18);

pub struct HeatMap {
    /// For the columns and for the rows, a title and the name of each.
    pub axes: [(String, Vec<String>); 2],
    /// Each cell's column, row, value and text.
    pub cells: Vec<(usize, usize, f64, String)>,
}

fn colour_at(share: f64) -> RGBColor {
    let place = (RAMP.len() as f64 - 1.001) * share;
    let [low, high] = [0, 1].map(|next| glam::Vec3::from(RAMP[place as usize + next]));
    let encoded = 255.0 * low.lerp(high, place.fract() as f32).powf(1.0 / 2.2);
    RGBColor(encoded.x as u8, encoded.y as u8, encoded.z as u8)
}

impl HeatMap {
    pub(super) fn svg(&self) -> Result<String, Box<dyn Error>> {
        let by_value = |a: &&(_, _, f64, _), b: &&(_, _, f64, _)| a.2.total_cmp(&b.2);
        let ends = self.cells.iter().min_by(by_value).zip(self.cells.iter().max_by(by_value));
        let (least, most) = ends.ok_or("nothing was measured for it")?;
        let [(across, columns), (up, rows)] = &self.axes;
        let left = |column: usize| CORNER.0 + GRID.0 * column as i32 / columns.len() as i32;
        let bottom = |row: usize| CORNER.1 + GRID.1 - GRID.1 * row as i32 / rows.len() as i32;
        let middle = |column, row| {
            (left(column).midpoint(left(column + 1)), bottom(row).midpoint(bottom(row + 1)))
        };
        let strides = [(LABEL.0, columns.len(), GRID.0), (LABEL.1, rows.len(), GRID.1)]
            .map(|(label, count, room)| (label as usize * count).div_ceil(room as usize));

        let mut svg = String::new();
        let root = SVGBackend::with_string(&mut svg, (940, 380)).into_drawing_area();
        let style = |side| TextStyle::from(FONT).pos(Pos::new(side, VPos::Center));
        for (column, row, value, text) in &self.cells {
            let share = if most.2 > least.2 { (value - least.2) / (most.2 - least.2) } else { 0.5 };
            let corners = [(left(*column), bottom(row + 1)), (left(column + 1), bottom(*row))];
            root.draw(&Rectangle::new(corners, colour_at(share).filled()))?;
            if strides == [1, 1] {
                let ink = if share < 0.4 { &WHITE } else { &BLACK };
                root.draw_text(text, &style(HPos::Center).color(ink), middle(*column, *row))?;
            }
        }
        for (column, name) in columns.iter().enumerate().step_by(strides[0]) {
            root.draw_text(name, &style(HPos::Center), (middle(column, 0).0, bottom(0) + 16))?;
        }
        for (row, name) in rows.iter().enumerate().step_by(strides[1]) {
            root.draw_text(name, &style(HPos::Right), (CORNER.0 - 8, middle(0, row).1))?;
        }
        root.draw_text(across, &style(HPos::Center), (CORNER.0 + GRID.0 / 2, bottom(0) + 44))?;
        let upright = style(HPos::Center).transform(FontTransform::Rotate270);
        root.draw_text(up, &upright, (20, CORNER.1 + GRID.1 / 2))?;
        let key = CORNER.0 + GRID.0 + 30;
        for slice in 0..30 {
            let corners = [(key, bottom(0) - 10 * (slice + 1)), (key + 18, bottom(0) - 10 * slice)];
            root.draw(&Rectangle::new(corners, colour_at(f64::from(slice) / 29.0).filled()))?;
        }
        root.draw_text(&most.3, &style(HPos::Left), (key + 26, CORNER.1 + 8))?;
        root.draw_text(&least.3, &style(HPos::Left), (key + 26, bottom(0) - 8))?;
        root.present()?;
        drop(root);
        Ok(svg)
    }
}
