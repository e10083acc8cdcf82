//! libespeak-ng: phonemes for Piper, and a voice of its own.
//!
//! The library is all global state, some of which (the voice's flutter and phase) carries over from one text to
//! the next. So each [`Espeak`] loads it afresh under one lock, and a line sounds the same whatever came before.
//! Loading late also keeps its sound libraries out of the start-up of commands that say nothing.

use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char, c_int, c_short, c_uint, c_void},
    ptr,
    sync::{Mutex, MutexGuard},
};

use libloading::Library;

use crate::{Phoneme, Result, SpeechError, timing::Recital};

const NAMES: [&str; 3] = ["libespeak-ng.so.1", "libespeak-ng.1.dylib", "/opt/homebrew/lib/libespeak-ng.1.dylib"];
const SYNCHRONOUS: c_int = 2;
const IPA_EVENTS_AND_NO_EXIT: c_int = 0x8003;
const UTF8: c_int = 1;
const IPA: c_int = 2;
const PHONEME_EVENT: c_int = 7;

static LOCK: Mutex<()> = Mutex::new(());

/// Samples, and each phoneme's name and millisecond.
type Heard = (Vec<f32>, Vec<(String, c_int)>);

thread_local! {
    /// The callback runs on the thread that asked for speech.
    static HEARD: RefCell<Heard> = RefCell::default();
}

#[repr(C)]
struct Event {
    kind: c_int,
    unused: [c_int; 3],
    milliseconds: c_int,
    sample: c_int,
    user_data: *mut c_void,
    name: [u8; 8],
}

unsafe extern "C" fn hear(samples: *const c_short, count: c_int, mut event: *const Event) -> c_int {
    HEARD.with_borrow_mut(|(sound, phonemes)| {
        // SAFETY: eSpeak passes `count` samples or null, and a list of events that ends with one of kind 0.
        unsafe {
            if !samples.is_null() {
                sound.extend(
                    std::slice::from_raw_parts(samples, count.max(0) as usize)
                        .iter()
                        .map(|it| f32::from(*it) / 32_768.0),
                );
            }
            while let Some(it) = event.as_ref().filter(|it| it.kind != 0) {
                if it.kind == PHONEME_EVENT {
                    let name = it.name.split(|byte| *byte == 0).next().unwrap_or_default();
                    phonemes.push((String::from_utf8_lossy(name).into_owned(), it.milliseconds));
                }
                event = event.add(1);
            }
        }
    });
    0
}

pub struct Espeak {
    library: Library,
    rate: u32,
    _lock: MutexGuard<'static, ()>,
}

/// Calls one of the library's functions, given its C signature.
macro_rules! call {
    ($library:expr, $name:ident($($type:ty: $argument:expr),*) -> $result:ty) => {
        // SAFETY: the signature is the one in speak_lib.h, pointers outlive the call, and the lock is held.
        unsafe {
            let function = $library.get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes());
            function.map(|function| function($($argument),*)).map_err(SpeechError::new)
        }
    };
}

fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

impl Espeak {
    pub fn open(voice: &str) -> Result<Self> {
        let lock = twe_store::locked(&LOCK);
        let missing = |what: &str| {
            SpeechError::new(format!("speech needs eSpeak NG, and {what}"))
                .hint("on Debian or Ubuntu: apt install libespeak-ng1")
        };
        // SAFETY: the library has no initialisers with conditions to meet.
        let library = NAMES
            .iter()
            .find_map(|name| unsafe { Library::new(name) }.ok())
            .ok_or_else(|| missing("it is not installed"))?;
        let rate = call!(library, espeak_Initialize(c_int: SYNCHRONOUS, c_int: 0, *const c_char: ptr::null(), c_int: IPA_EVENTS_AND_NO_EXIT) -> c_int)?;
        if rate <= 0 {
            return Err(missing("its data cannot be found"));
        }
        let espeak = Self { library, rate: rate as u32, _lock: lock };
        let name = c_text(voice);
        // A language that has no file of its name, as en-gb has not, is asked for in an `espeak_VOICE`'s second field.
        let by_language = [ptr::null(), name.as_ptr(), ptr::null(), ptr::null(), ptr::null(), ptr::null()];
        if call!(espeak.library, espeak_SetVoiceByName(*const c_char: name.as_ptr()) -> c_int)? != 0
            && (voice.contains('+')
                || call!(espeak.library, espeak_SetVoiceByProperties(*const *const c_char: by_language.as_ptr()) -> c_int)?
                    != 0)
        {
            return Err(SpeechError::new(format!("eSpeak has no voice `{voice}`"))
                .hint("name a language, as in espeak:de or espeak:pt-br"));
        }
        Ok(espeak)
    }

    /// IPA, with spaces between words and no punctuation.
    pub fn phonemes(&self, text: &str) -> Result<String> {
        let text = c_text(text);
        let (mut rest, mut clauses) = (text.as_ptr().cast::<c_void>(), Vec::new());
        while !rest.is_null() {
            let clause = call!(self.library, espeak_TextToPhonemes(*mut *const c_void: &raw mut rest, c_int: UTF8, c_int: IPA) -> *const c_char)?;
            if clause.is_null() {
                break;
            }
            // SAFETY: it is a C string that lives until the next call.
            clauses.push(unsafe { CStr::from_ptr(clause) }.to_string_lossy().into_owned());
        }
        // A change of language shows as "(en)".
        let joined = clauses.join(" ");
        let spoken: String =
            joined.split('(').map(|part| part.split_once(')').map_or(part, |(_, rest)| rest)).collect();
        Ok(spoken.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Says one sentence in eSpeak's own voice.
    pub fn say(&self, text: &str, speed: f64, pitch: f64) -> Result<Recital> {
        const RATE: c_int = 1;
        const PITCH: c_int = 3;
        for (parameter, value) in [(RATE, 165.0 * speed), (PITCH, (50.0 + 50.0 * pitch.log2()).clamp(0.0, 99.0))] {
            call!(self.library, espeak_SetParameter(c_int: parameter, c_int: value as c_int, c_int: 0) -> c_int)?;
        }
        // SAFETY: it takes any seed. eSpeak's breath noise comes from `rand`.
        unsafe { libc::srand(1) };
        type Callback = unsafe extern "C" fn(*const c_short, c_int, *const Event) -> c_int;
        call!(self.library, espeak_SetSynthCallback(Callback: hear) -> ())?;
        let text = c_text(text);
        let status = call!(self.library, espeak_Synth(
            *const c_char: text.as_ptr(), usize: text.count_bytes() + 1, c_uint: 0, c_int: 1, c_uint: 0,
            c_uint: UTF8 as c_uint, *mut c_uint: ptr::null_mut(), *mut c_void: ptr::null_mut()
        ) -> c_int)?;
        let (samples, events) = HEARD.take();
        if status != 0 {
            return Err(SpeechError::new(format!("eSpeak failed with status {status}")));
        }
        let length = samples.len() as f64 / f64::from(self.rate);
        let mut phonemes = Vec::new();
        for (index, (name, start)) in events.iter().enumerate() {
            let start = f64::from(*start) / 1000.0;
            let end = events.get(index + 1).map_or(length, |(_, next)| f64::from(*next) / 1000.0);
            let symbols: Vec<_> =
                name.chars().filter(|c| crate::timing::is_sound(*c) && !name.starts_with('(')).collect();
            let at = |step: usize| start + (end - start) * step as f64 / symbols.len() as f64;
            let phoneme = |(step, symbol): (usize, &char)| Phoneme {
                symbol: *symbol,
                stressed: false,
                start: at(step),
                end: at(step + 1),
            };
            phonemes.extend(symbols.iter().enumerate().map(phoneme));
        }
        Ok(Recital { samples, rate: self.rate, phonemes, words: Vec::new() })
    }
}

impl Drop for Espeak {
    /// Stops the library's thread before its code is unloaded.
    fn drop(&mut self) {
        call!(self.library, espeak_Terminate() -> c_int).ok();
    }
}
