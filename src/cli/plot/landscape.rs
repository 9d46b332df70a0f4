//! What to show of an objective: how far to look around its optimum, and where its contours run.

use std::f64::consts::TAU;

pub type Point = (f64, f64);

const CURVE_POINTS: usize = 200;
const CONTOURS: usize = 5;
const RAYS: usize = 240;

/// A function of one or two unknowns around a stationary point.
pub struct Landscape<'a> {
    pub height: &'a dyn Fn(Point) -> f64,
    pub centre: Point,
    /// How far above or below the centre the picture goes.
    pub relief: f64,
}

pub struct Contour {
    pub level: f64,
    pub points: Vec<Point>,
}

impl Landscape<'_> {
    fn step(&self, direction: Point, distance: f64) -> Point {
        (self.centre.0 + distance * direction.0, self.centre.1 + distance * direction.1)
    }

    /// How many times `direction` one can go before the height differs by `change` or is undefined.
    fn reach(&self, direction: Point, change: f64) -> Option<f64> {
        let base = (self.height)(self.centre);
        let is_within = |distance| ((self.height)(self.step(direction, distance)) - base).abs() < change;
        let mut far = (-60..60).map(|power| 2f64.powi(power)).find(|&distance| !is_within(distance))?;
        let mut near = far / 2.0;
        for _ in 0..20 {
            let middle = near.midpoint(far);
            if is_within(middle) { near = middle } else { far = middle }
        }
        Some(near)
    }

    /// The graph along the first unknown. A side that stays low is cut at thrice the other's length.
    pub fn curve(&self) -> Vec<Point> {
        let [left, right] = [-1.0, 1.0].map(|way| self.reach((way, 0.0), self.relief).unwrap_or(f64::INFINITY));
        let longest = Some(3.0 * left.min(right)).filter(|length| length.is_finite()).unwrap_or(1.0);
        let (left, right) = (left.min(longest), right.min(longest));
        let places =
            (0..=CURVE_POINTS).map(|k| self.step((1.0, 0.0), (left + right) * k as f64 / CURVE_POINTS as f64 - left));
        places.map(|place| (place.0, (self.height)(place))).collect()
    }

    /// Contours, evenly spaced if the function is quadratic. Each is found along rays from the centre.
    pub fn contours(&self) -> Vec<Contour> {
        let (u, v) = self.axes();
        let mut contours = Vec::new();
        for ring in 1..=CONTOURS {
            let change = self.relief * (ring as f64 / CONTOURS as f64).powi(2);
            let points: Vec<_> = (0..=RAYS)
                .map(|ray| {
                    let (sine, cosine) = (TAU * (ray as f64 / RAYS as f64 + 0.125)).sin_cos();
                    let direction = (cosine * u.0 + sine * v.0, cosine * u.1 + sine * v.1);
                    let distance = self.reach(direction, change).filter(|&distance| distance < 1.8)?;
                    Some(self.step(direction, distance))
                })
                .collect();
            for run in points.split(Option::is_none) {
                let points: Vec<Point> = run.iter().flatten().copied().collect();
                if let [first, _, ..] = points[..] {
                    contours.push(Contour { level: (self.height)(first), points });
                }
            }
        }
        contours
    }

    /// Two directions in which the outermost contour is about a unit circle, however narrow the valley is.
    fn axes(&self) -> (Point, Point) {
        let scaled = |(a, b): Point| {
            let reaches = [(a, b), (-a, -b)].map(|direction| self.reach(direction, self.relief));
            Some(reaches[0]?.midpoint(reaches[1]?)).filter(|&reach| reach < 1e15).map(|reach| (reach * a, reach * b))
        };
        let (a, b) = (scaled((1.0, 0.0)).map_or(1.0, |axis| axis.0), scaled((0.0, 1.0)).map_or(1.0, |axis| axis.1));
        let rises = |direction| (self.height)(self.step(direction, 0.1)) > (self.height)(self.centre);
        let is_saddle = rises((a, 0.0)) != rises((0.0, b));
        scaled((a, b)).zip(scaled((a, -b))).filter(|_| !is_saddle).unwrap_or(((a, 0.0), (0.0, b)))
    }
}
