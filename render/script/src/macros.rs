//! The two declarations that every part of the format is made of.

/// Declares a JSON object: the struct, its reader and its schema.
///
/// A field is required unless its type has a value for absence (`Option`, `Vec`) or it is given one with `=`.
/// A field may end in `_` where its key would clash with `at`. `[name: Keys]` takes in another record's keys. `short` maps a bare value to the key that it stands for.
macro_rules! record {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident $([$($part:ident: $part_type:ty),*])? $(short $short:expr;)? {
            $($(#[doc = $field_doc:literal])* $field:ident: $type:ty $(= $default:expr)?,)*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone)]
        pub struct $name {
            /// Where it is written.
            pub at: $crate::Place,
            $($(pub $part: $part_type,)*)?
            $($(#[doc = $field_doc])* pub $field: $type,)*
        }

        impl $crate::decode::Record for $name {
            const NAME: &'static str = stringify!($name);
            const DOC: &'static str = concat!($($doc),*);
            $(const SHORT: Option<$crate::decode::Short> = Some($short);)?

            fn keys(keys: &mut Vec<$crate::decode::Key>) {
                $(keys.push($crate::decode::Key {
                    field: stringify!($field),
                    doc: concat!($($field_doc),*),
                    required: record!(@absent $type $(, $default)?).is_none(),
                    schema: <$type as $crate::decode::Decode>::schema,
                });)*
                $($(<$part_type as $crate::decode::Record>::keys(keys);)*)?
            }

            fn take(object: &mut $crate::decode::Object, reader: &mut $crate::decode::Reader) -> Option<Self> {
                // Every key is read before any failure counts, so that all errors are reported.
                $(let $field = object.field(stringify!($field), record!(@absent $type $(, $default)?), reader);)*
                $($(let $part = <$part_type as $crate::decode::Record>::take(object, reader);)*)?
                Some(Self { at: object.place.clone(), $($($part: $part?,)*)? $($field: $field?,)* })
            }
        }

        impl $crate::decode::Decode for $name {
            fn decode(node: &$crate::tree::Node, reader: &mut $crate::decode::Reader) -> Option<Self> {
                $crate::decode::read_record(node, reader)
            }

            fn schema(definitions: &mut $crate::schema::Definitions) -> serde_json::Value {
                definitions.record::<Self>()
            }
        }
    };
    (@absent $type:ty) => { <$type as $crate::decode::Decode>::absent() };
    (@absent $type:ty, $default:expr) => { Some::<$type>($default) };
}

/// Declares a closed list of names.
macro_rules! keywords {
    (
        $(#[doc = $doc:literal])*
        pub enum $name:ident { $($(#[doc = $variant_doc:literal])* $variant:ident = $word:literal $(| $alias:literal)*,)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[doc = $variant_doc])* $variant,)* }

        impl $crate::Keyword for $name {
            const NAME: &'static str = stringify!($name);
            const DOC: &'static str = concat!($($doc),*);
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn spellings(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$word $(, $alias)*],)* }
            }

            fn doc(self) -> &'static str {
                match self { $(Self::$variant => concat!($($variant_doc),*).trim_ascii(),)* }
            }
        }

        impl $crate::decode::Decode for $name {
            fn decode(node: &$crate::tree::Node, reader: &mut $crate::decode::Reader) -> Option<Self> {
                reader.keyword(node)
            }

            fn schema(definitions: &mut $crate::schema::Definitions) -> serde_json::Value {
                definitions.keyword::<Self>()
            }
        }
    };
}

/// Declares a value that is written as one string or number, and parsed by its `FromStr`.
macro_rules! scalar {
    ($name:ident, $types:tt, $doc:literal) => {
        impl $crate::decode::Decode for $name {
            fn decode(node: &$crate::tree::Node, reader: &mut $crate::decode::Reader) -> Option<Self> {
                reader.parse(node, str::parse)
            }

            fn schema(definitions: &mut $crate::schema::Definitions) -> serde_json::Value {
                definitions.define(stringify!($name), |_| serde_json::json!({ "type": $types, "description": $doc }))
            }
        }
    };
}
