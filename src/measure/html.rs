//! A self-contained HTML report. maud escapes every piece of text, and plotters those in a plot.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::Chart;
use super::heat_map::HeatMap;

const STYLE: &str = "\
body{font:16px/1.5 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:60rem;margin:2rem auto;padding:0 1rem}\
h2{margin:2.2rem 0 .4rem;font-size:1.2rem}p{white-space:pre-wrap}svg{max-width:100%;height:auto}\
div{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:.9rem}\
th,td{white-space:nowrap;padding:.3rem .7rem;text-align:right;border-bottom:1px solid #dde2ea}\
th:first-child,td:first-child{text-align:left}\
blockquote{white-space:pre-wrap;overflow-wrap:anywhere;margin:0 0 1rem;padding:.5rem 1rem;background:#f3f5f9;border-left:3px solid #98a4b8}\
section{display:grid;gap:.6rem}figure{margin:0}img{display:block;width:100%}\
figcaption{font-size:.75rem;line-height:1.3;white-space:pre-line;overflow-wrap:anywhere}\
pre{white-space:pre-wrap}summary{cursor:pointer}";

pub struct Page {
    title: String,
    parts: Vec<Markup>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), parts: Vec::new() }
    }

    fn push(&mut self, part: Markup) -> &mut Self {
        self.parts.push(part);
        self
    }

    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.push(html! { h2 { (text) } })
    }

    /// Another report, as a part of this one.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "a page has one report"))]
    pub fn append(&mut self, other: Self) -> &mut Self {
        self.push(html! { hr; h1 { (other.title) } }).parts.extend(other.parts);
        self
    }

    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.push(html! { p { (text) } })
    }

    pub fn warnings(&mut self, warnings: &[String]) -> &mut Self {
        warnings.iter().fold(self, |page, warning| page.paragraph(&format!("Warning: {warning}")))
    }

    /// Someone else's words.
    pub fn quote(&mut self, text: &str) -> &mut Self {
        self.push(html! { blockquote { (text) } })
    }

    /// A file's text, folded away under a title.
    pub fn listing(&mut self, title: &str, text: &str) -> &mut Self {
        self.push(html! { details { summary { (title) } pre { (text) } } })
    }

    /// The first row is the header.
    pub fn table(&mut self, rows: &[Vec<String>]) -> &mut Self {
        self.push(html! {
            div { table {
                @for (index, row) in rows.iter().enumerate() {
                    tr { @for cell in row { @if index == 0 { th { (cell) } } @else { td { (cell) } } } }
                    "\n"
                }
            } }
        })
    }

    /// Each has a caption, and a PNG file unless it is a gap.
    pub fn pictures(
        &mut self,
        columns: usize,
        pictures: &[(String, Option<Vec<u8>>)],
    ) -> &mut Self {
        self.push(html! {
            section style={ "grid-template-columns:repeat(" (columns) ",minmax(0,20rem))" } {
                @for (caption, png) in pictures {
                    figure {
                        @if let Some(png) = png {
                            img alt=(caption) src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) };
                        }
                        figcaption { (caption) }
                    }
                    "\n"
                }
            }
        })
    }

    pub fn chart(&mut self, chart: &Chart) -> &mut Self {
        self.plot(chart.svg())
    }

    pub fn heat_map(&mut self, map: &HeatMap) -> &mut Self {
        self.plot(map.svg())
    }

    fn plot(&mut self, svg: Result<String, Box<dyn std::error::Error>>) -> &mut Self {
        match svg {
            Ok(svg) => self.push(PreEscaped(svg)),
            Err(error) => self.paragraph(&format!("There is no plot here: {error}.")),
        }
    }

    pub fn text(&self) -> String {
        let head = html! {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width";
            title { (self.title) }
            style { (PreEscaped(STYLE)) }
        };
        let body = html! { h1 { (self.title) } @for part in &self.parts { "\n" (part) } };
        html! { (DOCTYPE) html lang="en" { head { (head) } "\n" body { (body) } } "\n" }
            .into_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::chart::Axis;

    #[test]
    fn text_stays_text() {
        let attack = "<script>alert(1)</script>";
        let chart = Chart::lines(
            Axis::linear(attack),
            Axis::log(attack),
            vec![(attack.into(), vec![(1.0, 2.0)])],
        );
        let mut page = Page::new(attack);
        page.heading(attack).paragraph(attack).table(&[vec![attack.into()]]).chart(&chart);
        let axis = (attack.to_owned(), vec![attack.to_owned()]);
        page.heat_map(&HeatMap {
            axes: [axis.clone(), axis],
            cells: vec![(0, 0, 1.0, attack.into())],
        });
        page.quote(attack).listing(attack, attack).pictures(1, &[(attack.into(), Some(vec![0]))]);
        let text = page.text();
        assert!(
            text.contains("<svg") && text.contains("&lt;script&gt;") && !text.contains("<script")
        );
    }
}
