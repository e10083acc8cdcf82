//! An OpenAI-compatible speech endpoint as a voice.

use crate::{Engine, Result, SpeechError};

/// Nothing is called, or billed, until the user has named an endpoint.
pub fn engine(voice: &str) -> Result<Engine> {
    let url = std::env::var("TWE_SPEECH_URL").map_err(|_| {
        SpeechError::new("no speech endpoint is set")
            .hint("set TWE_SPEECH_URL (such as https://api.openai.com/v1) and, if it needs one, TWE_SPEECH_KEY")
    })?;
    let model = std::env::var("TWE_SPEECH_MODEL").unwrap_or_else(|_| "tts-1".into());
    Ok(Engine::Endpoint { url, model, voice: if voice.is_empty() { "alloy" } else { voice }.into() })
}

/// The bytes of a sound file.
pub fn speak(url: &str, model: &str, voice: &str, text: &str, speed: f64) -> Result<Vec<u8>> {
    let key = std::env::var("TWE_SPEECH_KEY").ok().filter(|key| !key.is_empty());
    let fail = |cause: &dyn std::fmt::Display| {
        // Servers quote a wrong key back.
        let cause = key.iter().fold(cause.to_string(), |cause, key| cause.replace(key, "[key]"));
        SpeechError::new(format!("the speech endpoint failed: {}", cause.chars().take(400).collect::<String>()))
    };
    let body =
        serde_json::json!({ "model": model, "voice": voice, "input": text, "speed": speed, "response_format": "wav" });
    let client = twe_store::http_client().map_err(|error| fail(&error))?;
    let mut request = client.post(format!("{}/audio/speech", url.trim_end_matches('/')));
    if let Some(key) = &key {
        request = request.bearer_auth(key);
    }
    let request = request.header("content-type", "application/json").body(body.to_string());
    let response = request.send().map_err(|error| fail(&twe_store::root_cause(error)))?;
    let status = response.status();
    let bytes = response.bytes().map_err(|error| fail(&twe_store::root_cause(error)))?;
    if status.is_success() {
        Ok(bytes.into())
    } else {
        Err(fail(&format!("{status}: {}", String::from_utf8_lossy(&bytes))))
    }
}
