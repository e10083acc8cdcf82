//! Gives an ONNX model's random nodes a seed, so that every run makes the same noise.

const MODEL_GRAPH: u64 = 7;
const GRAPH_NODE: u64 = 1;
const NODE_OP_TYPE: u64 = 4;
const NODE_ATTRIBUTE: u64 = 5;

fn read_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| *byte < 0x80)? + 1;
    Some(bytes.split_off(..length)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}

fn write_header(out: &mut Vec<u8>, number: u64, length: usize) {
    for mut value in [number << 3 | 2, length as u64] {
        while value >= 0x80 {
            out.push(value as u8 | 0x80);
            value >>= 7;
        }
        out.push(value as u8);
    }
}

/// One field of a protobuf message.
struct Field<'a> {
    number: u64,
    body: &'a [u8],
    /// With its key and length.
    whole: &'a [u8],
}

fn fields(mut rest: &[u8]) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let start = rest;
        let key = read_varint(&mut rest)?;
        let length = match key & 7 {
            0 => read_varint(&mut rest).map(|_| 0)?,
            1 => 8,
            2 => read_varint(&mut rest)? as usize,
            5 => 4,
            _ => return None,
        };
        let body = rest.split_off(..length)?;
        fields.push(Field { number: key >> 3, body, whole: &start[..start.len() - rest.len()] });
    }
    Some(fields)
}

pub fn seeded(model: &[u8]) -> Option<Vec<u8>> {
    let mut out = Vec::with_capacity(model.len() + 1024);
    for field in fields(model)? {
        if field.number != MODEL_GRAPH {
            out.extend(field.whole);
            continue;
        }
        let mut parts: Vec<std::borrow::Cow<'_, [u8]>> = Vec::new();
        for (index, part) in fields(field.body)?.into_iter().enumerate() {
            let is_random = |field: &Field<'_>| field.number == NODE_OP_TYPE && field.body.starts_with(b"Random");
            if part.number != GRAPH_NODE || !fields(part.body)?.iter().any(is_random) {
                parts.push(part.whole.into());
                continue;
            }
            // name (1) = "seed", f (2) = the node's index, type (20) = FLOAT.
            let attribute = [&b"\x0a\x04seed\x15"[..], &(index as f32).to_le_bytes(), b"\xa0\x01\x01"].concat();
            let (mut node, mut whole) = (part.body.to_vec(), Vec::new());
            write_header(&mut node, NODE_ATTRIBUTE, attribute.len());
            node.extend(attribute);
            write_header(&mut whole, GRAPH_NODE, node.len());
            parts.push([whole, node].concat().into());
        }
        write_header(&mut out, MODEL_GRAPH, parts.iter().map(|part| part.len()).sum());
        parts.iter().for_each(|part| out.extend_from_slice(part));
    }
    Some(out)
}
