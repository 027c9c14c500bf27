//! The fields of a Protocol Buffers message, which is what a SentencePiece model is saved as.

#[derive(Clone, Copy)]
enum Value<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

pub(super) struct Message<'a>(Vec<(u64, Value<'a>)>);

impl<'a> Message<'a> {
    pub fn parse(mut rest: &'a [u8]) -> Option<Self> {
        let mut fields = Vec::new();
        while !rest.is_empty() {
            let key = varint(&mut rest)?;
            let length = match key & 7 {
                0 => {
                    fields.push((key >> 3, Value::Number(varint(&mut rest)?)));
                    continue;
                }
                1 => 8,
                2 => varint(&mut rest)? as usize,
                5 => 4,
                _ => return None,
            };
            fields.push((key >> 3, Value::Bytes(rest.split_off(..length)?)));
        }
        Some(Self(fields))
    }

    /// Every value of a field that holds bytes, a message or a fixed-width number.
    pub fn repeated(&self, field: u64) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter_map(move |entry| match *entry {
            (found, Value::Bytes(bytes)) if found == field => Some(bytes),
            _ => None,
        })
    }

    pub fn bytes(&self, field: u64) -> &'a [u8] {
        self.repeated(field).last().unwrap_or_default()
    }

    pub fn number(&self, field: u64) -> Option<u64> {
        self.0.iter().rev().find_map(|entry| match *entry {
            (found, Value::Number(number)) if found == field => Some(number),
            _ => None,
        })
    }
}

fn varint(rest: &mut &[u8]) -> Option<u64> {
    let length = rest.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    Some(rest.split_off(..length)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}
