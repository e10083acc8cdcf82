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

/// Works in place, since a second copy of a model costs as much as speaking a short line.
pub fn seed(model: &mut Vec<u8>) -> Option<()> {
    let graph = fields(model)?.into_iter().find(|field| field.number == MODEL_GRAPH)?;
    let span = |part: &[u8]| {
        part.as_ptr().addr() - model.as_ptr().addr()..part.as_ptr_range().end.addr() - model.as_ptr().addr()
    };
    let nodes: Vec<_> = fields(graph.body)?.into_iter().filter(|part| part.number == GRAPH_NODE).collect();
    let (first, mut head) = (span(graph.body).start, Vec::new());
    let mut copied = first;
    for (index, node) in nodes.iter().enumerate() {
        if fields(node.body)?.iter().any(|field| field.number == NODE_OP_TYPE && field.body.starts_with(b"Random")) {
            // name (1) = "seed", f (2) = the node's index, type (20) = FLOAT.
            let attribute = [&b"\x0a\x04seed\x15"[..], &(index as f32).to_le_bytes(), b"\xa0\x01\x01"].concat();
            let mut body = node.body.to_vec();
            write_header(&mut body, NODE_ATTRIBUTE, attribute.len());
            head.extend(&model[copied..span(node.whole).start]);
            write_header(&mut head, GRAPH_NODE, body.len() + attribute.len());
            head.extend([body, attribute].concat());
            copied = span(node.whole).end;
        }
    }
    // The graph's header and its nodes up to the last random one are written anew.
    let (mut header, replaced) = (Vec::new(), span(graph.whole).start..copied);
    write_header(&mut header, MODEL_GRAPH, graph.body.len() - (copied - first) + head.len());
    model.splice(replaced, [header, head].concat());
    Some(())
}
