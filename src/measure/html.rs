//! A self-contained HTML report. Every piece of text is escaped.

use std::path::Path;

use super::chart::Chart;
use crate::error::Result;
use crate::files;

const STYLE: &str = "\
body{font:16px/1.5 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:60rem;margin:2rem auto;padding:0 1rem}\
h2{margin:2.2rem 0 .4rem;font-size:1.2rem}p{white-space:pre-wrap}svg{max-width:100%;height:auto}\
div{overflow-x:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:.9rem}\
th,td{white-space:nowrap;padding:.3rem .7rem;text-align:right;border-bottom:1px solid #dde2ea}\
th:first-child,td:first-child{text-align:left}\
blockquote{white-space:pre-wrap;overflow-wrap:anywhere;margin:0 0 1rem;padding:.5rem 1rem;background:#f3f5f9;border-left:3px solid #98a4b8}\
pre{white-space:pre-wrap}summary{cursor:pointer}";

pub struct Page(String);

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escape(text))
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self(format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width\">{}<style>{STYLE}</style></head><body>\n{}\n",
            element("title", title),
            element("h1", title)
        ))
    }

    fn push(&mut self, markup: &str) -> &mut Self {
        self.0.extend([markup, "\n"]);
        self
    }

    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.push(&element("h2", text))
    }

    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.push(&element("p", text))
    }

    pub fn warnings(&mut self, warnings: &[String]) -> &mut Self {
        warnings.iter().fold(self, |page, warning| page.paragraph(&format!("Warning: {warning}")))
    }

    /// Someone else's words.
    pub fn quote(&mut self, text: &str) -> &mut Self {
        self.push(&element("blockquote", text))
    }

    /// A file's text, folded away under a title.
    pub fn listing(&mut self, title: &str, text: &str) -> &mut Self {
        self.push(&format!(
            "<details>{}{}</details>",
            element("summary", title),
            element("pre", text)
        ))
    }

    /// The first row is the header.
    pub fn table(&mut self, rows: &[Vec<String>]) -> &mut Self {
        self.push("<div><table>");
        for (index, row) in rows.iter().enumerate() {
            let cells = row.iter().map(|cell| element(if index == 0 { "th" } else { "td" }, cell));
            self.push(&format!("<tr>{}</tr>", cells.collect::<String>()));
        }
        self.push("</table></div>")
    }

    pub fn chart(&mut self, chart: &Chart) -> &mut Self {
        match chart.svg() {
            Ok(svg) => self.push(&svg),
            Err(error) => self.paragraph(&format!("There is no plot here: {error}.")),
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_whole(path, |out| writeln!(out, "{}</body></html>", self.0))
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
        page.quote(attack).listing(attack, attack);
        assert!(
            page.0.contains("<svg")
                && page.0.contains("&lt;script&gt;")
                && !page.0.contains("<script")
        );
    }
}
