//! The words that normalising knows.

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The month that a capitalised name, or its first three or four letters, stands for.
pub fn month(word: &str) -> Option<&'static str> {
    MONTHS.into_iter().find(|month| *month == word || (word.len() == 3 || word == "Sept") && month.starts_with(word))
}

/// Letter by letter.
pub fn spelt(word: &str) -> String {
    word.to_uppercase().chars().map(String::from).collect::<Vec<_>>().join("-")
}

pub const DECADES: [&str; 10] =
    ["hundreds", "tens", "twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties"];

pub const MAGNITUDES: [(&str, &str); 5] =
    [("k", "thousand"), ("m", "million"), ("b", "billion"), ("bn", "billion"), ("tn", "trillion")];

/// One and many, of the unit and of its hundredth.
pub const CURRENCIES: [(&str, [&str; 4]); 5] = [
    ("$", ["dollar", "dollars", "cent", "cents"]),
    ("€", ["euro", "euros", "cent", "cents"]),
    ("£", ["pound", "pounds", "penny", "pence"]),
    ("¥", ["yen", "yen", "sen", "sen"]),
    ("₹", ["rupee", "rupees", "paisa", "paise"]),
];

/// The short form, how it is said, and whether its full stop can also end a sentence.
pub const ABBREVIATIONS: &[(&str, &str, bool)] = &[
    ("Mr", "Mister", false),
    ("Mrs", "Missus", false),
    ("Ms", "Miz", false),
    ("Dr", "Doctor", false),
    ("Prof", "Professor", false),
    ("Mt", "Mount", false),
    ("vs", "versus", false),
    ("e.g", "for example", false),
    ("i.e", "that is", false),
    ("approx", "approximately", false),
    ("Dept", "Department", false),
    ("Fig", "Figure", false),
    ("etc", "et cetera", true),
    ("Jr", "Junior", true),
    ("Sr", "Senior", true),
    ("Inc", "Incorporated", true),
    ("Ltd", "Limited", true),
    ("Ave", "Avenue", true),
    ("Rd", "Road", true),
];

/// Signs that stand as words.
pub const SYMBOLS: &[(&str, &str)] = &[
    ("&", "and"),
    ("+", "plus"),
    ("=", "equals"),
    ("×", "times"),
    ("÷", "divided by"),
    ("≈", "is about"),
    ("<", "is less than"),
    (">", "is more than"),
    ("→", "to"),
    ("->", "to"),
    ("@", "at"),
    ("w/", "with"),
    ("-", ","),
    ("--", ","),
    ("–", ","),
    ("C++", "C plus plus"),
    ("C#", "C sharp"),
];

macro_rules! units {
    ($($short:literal $one:literal $many:literal),* ; $($regular:literal $name:literal),*) => {
        &[$(($short, $one, $many),)* $(($regular, $name, concat!($name, "s")),)*]
    };
}

/// What follows a number: the short form, one, and many.
#[rustfmt::skip]
pub const UNITS: &[(&str, &str, &str)] = units![
    "%" "percent" "percent", "×" "times" "times", "x" "times" "times", "ft" "foot" "feet",
    "°C" "degree Celsius" "degrees Celsius", "°F" "degree Fahrenheit" "degrees Fahrenheit",
    "km/h" "kilometer per hour" "kilometers per hour", "mph" "mile per hour" "miles per hour",
    "m/s" "meter per second" "meters per second", "km/s" "kilometer per second" "kilometers per second",
    "fps" "frame per second" "frames per second", "rpm" "revolution per minute" "revolutions per minute",
    "Mbps" "megabit per second" "megabits per second", "Gbps" "gigabit per second" "gigabits per second",
    "Hz" "hertz" "hertz", "kHz" "kilohertz" "kilohertz", "MHz" "megahertz" "megahertz", "GHz" "gigahertz" "gigahertz";
    "°" "degree", "nm" "nanometer", "µm" "micrometer", "mm" "millimeter", "cm" "centimeter", "m" "meter",
    "km" "kilometer", "mi" "mile", "m²" "square meter", "km²" "square kilometer", "mg" "milligram", "g" "gram",
    "kg" "kilogram", "lb" "pound", "lbs" "pound", "oz" "ounce", "ml" "milliliter", "mL" "milliliter", "L" "liter",
    "ns" "nanosecond", "µs" "microsecond", "ms" "millisecond", "s" "second", "sec" "second", "min" "minute",
    "h" "hour", "hr" "hour", "hrs" "hour", "mo" "month", "yr" "year", "KB" "kilobyte", "kB" "kilobyte",
    "MB" "megabyte", "GB" "gigabyte", "TB" "terabyte", "W" "watt", "kW" "kilowatt", "MW" "megawatt",
    "GW" "gigawatt", "kWh" "kilowatt hour", "V" "volt", "dB" "decibel", "px" "pixel", "kcal" "kilocalorie"
];
