//! Draws an objective around its optimum, and the data with the fit, as SVG.

mod landscape;

use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use sumwise::{Figure, Fit, Nature, Surface};

use landscape::{Contour, Landscape, Point};

/// Plotters rounds to whole pixels, so it draws this many times too large, and the picture is scaled back.
const ZOOM: u32 = 8;
const PANEL: (u32, u32) = (460, 380);

const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const GRID: RGBColor = RGBColor(0xe8, 0xea, 0xed);
const GREY: RGBColor = RGBColor(0x8c, 0x95, 0x9f);
const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
const ORANGE: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn<T = ()> = Result<T, Box<dyn Error>>;

pub fn draw(figure: &Figure) -> Drawn<String> {
    let surface = Some(&figure.surface).filter(|surface| surface.unknowns.len() <= 2 || figure.fit.is_none());
    let count = usize::from(surface.is_some()) + usize::from(figure.fit.is_some());
    let (width, height) = (PANEL.0 * count as u32, PANEL.1);
    let mut picture = String::new();
    {
        let whole = SVGBackend::with_string(&mut picture, (width * ZOOM, height * ZOOM)).into_drawing_area();
        whole.fill(&WHITE)?;
        let panels = whole.split_evenly((1, count));
        surface.into_iter().zip(&panels).try_for_each(|(surface, area)| draw_surface(area, surface))?;
        figure.fit.iter().zip(panels.iter().rev()).try_for_each(|(fit, area)| draw_fit(area, fit))?;
        whole.present()?;
    }
    let frame = format!(r#"width="{width}" height="{height}" viewBox="0 0 {} {}""#, width * ZOOM, height * ZOOM);
    Ok(format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {frame}>\n{picture}</svg>\n"))
}

fn draw_surface(area: &Area, surface: &Surface) -> Drawn {
    let optimum: Vec<f64> = surface.unknowns.iter().map(|(_, value)| *value).collect();
    let height =
        |(a, b): Point| surface.height(&[a, b].into_iter().chain(optimum.iter().skip(2).copied()).collect::<Vec<_>>());
    let centre = (optimum[0], optimum.get(1).copied().unwrap_or_default());
    if !height(centre).is_finite() {
        return Err(format!("{} has no value at the solution", surface.name).into());
    }
    let landscape = Landscape { height: &height, centre, relief: surface.relief };
    let kind = match surface.nature {
        Nature::Minimum => "Minimum",
        Nature::Maximum => "Maximum",
        Nature::Saddle => "Saddle",
        Nature::Unknown => "Stationary point",
    };
    let place: Vec<_> = surface.unknowns.iter().map(|(name, value)| format!("{name} = {}", rounded(*value))).collect();
    let title = format!("{kind} of {} at {}", surface.name, place.join(", "));

    let (mut chart, mark) = if let [(across, _), (up, _), ..] = &surface.unknowns[..] {
        let contours = landscape.contours();
        let all = contours.iter().flat_map(|contour| contour.points.iter().copied()).chain([centre]);
        let mut chart = axes(area, &title, across, up, &all.collect::<Vec<_>>())?;
        // Below a saddle the contours are grey.
        let is_sunk = |contour: &Contour| surface.nature == Nature::Saddle && contour.level < height(centre);
        let colour = |contour| if is_sunk(contour) { GREY } else { BLUE };
        chart.draw_series(contours.iter().map(|contour| line(&contour.points, colour(contour).into(), 1.2)))?;
        let mut levels: Vec<_> =
            contours.iter().filter(|contour| !is_sunk(contour)).map(|c| rounded(c.level)).collect();
        levels.dedup();
        let grey = if contours.iter().any(is_sunk) { ", and as far below in grey" } else { "" };
        heading(area, &format!("Contours at {}{grey}", levels.join(", ")), 11, 35)?;
        (chart, centre)
    } else {
        let curve = landscape.curve();
        let mut chart = axes(area, &title, &surface.unknowns[0].0, &surface.name, &curve)?;
        let mark = (centre.0, height(centre));
        let foot = (mark.0, chart.y_range().start);
        chart.draw_series([line(&[foot, mark], ORANGE.into(), 1.0), line(&curve, BLUE.into(), 2.0)])?;
        (chart, mark)
    };
    chart.draw_series([Circle::new(mark, 4 * ZOOM, ORANGE.filled())])?;
    Ok(())
}

fn draw_fit(area: &Area, fit: &Fit) -> Drawn {
    let mut chart = axes(area, &fit.title, &fit.across, &fit.up, &[&fit.points[..], &fit.curve].concat())?;
    let (radius, opacity) = if fit.points.len() > 500 { (2, 0.3) } else { (3, 0.55) };
    chart.draw_series(fit.points.iter().map(|&point| Circle::new(point, radius * ZOOM, BLUE.mix(opacity).filled())))?;
    chart.draw_series([line(&fit.curve, ORANGE.into(), 2.0)])?;
    Ok(())
}

/// Axes that hold `points`.
fn axes<'a, 'b>(area: &'a Area<'b>, title: &str, across: &str, up: &str, points: &[Point]) -> Drawn<Chart<'a, 'b>> {
    let (xs, ys) = (span(points.iter().map(|point| point.0)), span(points.iter().map(|point| point.1)));
    heading(area, title, 15, 17)?;
    let mut chart = ChartBuilder::on(area)
        .margin(12 * ZOOM)
        .margin_top(48 * ZOOM)
        .margin_right(24 * ZOOM)
        .x_label_area_size(42 * ZOOM)
        .y_label_area_size(66 * ZOOM)
        .build_cartesian_2d(xs.clone(), ys.clone())?;
    chart
        .configure_mesh()
        .x_labels(7)
        .y_labels(7)
        .max_light_lines(0)
        .bold_line_style(GRID.stroke_width(ZOOM))
        .axis_style(INK.stroke_width(ZOOM))
        .set_all_tick_mark_size(4 * ZOOM)
        .label_style(font(11))
        .axis_desc_style(font(13))
        .x_label_formatter(&|value| tick(*value, &xs))
        .y_label_formatter(&|value| tick(*value, &ys))
        .x_desc(printable(across))
        .y_desc(printable(up))
        .draw()?;
    Ok(chart)
}

/// A line of text over the axes, `depth` pixels from the top, and smaller than `size` if it wouldn't fit.
fn heading(area: &Area, text: &str, size: u32, depth: u32) -> Drawn {
    let size = size.min(760 / text.chars().count().max(1) as u32).max(7);
    let place = (((PANEL.0 + 44) / 2 * ZOOM) as i32, (depth * ZOOM) as i32);
    Ok(area.draw_text(&printable(text), &font(size).pos(Pos::new(HPos::Center, VPos::Center)), place)?)
}

fn line(points: &[Point], colour: RGBAColor, width: f64) -> PathElement<Point> {
    let finite = points.iter().copied().filter(|point| point.1.is_finite());
    PathElement::new(finite.collect::<Vec<_>>(), colour.stroke_width((width * f64::from(ZOOM)) as u32))
}

fn font(size: u32) -> TextStyle<'static> {
    // Plotters divides the size by 1.24 when it writes SVG.
    ("sans-serif", 1.24 * f64::from(size * ZOOM)).into_font().color(&INK)
}

/// The range of `values`, with a margin.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let drawable = values.filter(|value| value.abs() < 1e300);
    let (low, high) =
        drawable.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let margin = if high > low { (0.07 * (high - low)).max(1e-9 * high.abs()) } else { 1f64.max(low.abs() / 10.0) };
    low - margin..high + margin
}

/// With enough digits to tell it from the next tick.
fn tick(value: f64, range: &Range<f64>) -> String {
    let width = range.end - range.start;
    let digits = (value.abs() / width * 100.0).log10().ceil().max(1.0);
    significant(if value.abs() < 1e-6 * width { 0.0 } else { value }, digits as usize)
}

fn rounded(value: f64) -> String {
    significant(value, 4)
}

fn significant(value: f64, digits: usize) -> String {
    let value: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let is_plain = value == 0.0 || (1e-4..1e7).contains(&value.abs());
    if is_plain { format!("{value}") } else { format!("{value:e}") }.replace('-', "−")
}

/// XML has no way to write most control characters. Plotters escapes the rest.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}
