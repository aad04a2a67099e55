use garde::Validate;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, Validate, contract_core::Contract)]
pub struct ForecastRequest {
    #[garde(dive)]
    pub location: Coordinates,
    #[garde(range(min = 1, max = 14))]
    pub days: Option<u8>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema, Validate, contract_core::Contract)]
pub struct Coordinates {
    #[garde(range(min = -90.0, max = 90.0))]
    pub lat: f64,
    #[garde(range(min = -180.0, max = 180.0))]
    pub lon: f64,
}

pub type Subject = ForecastRequest;

pub const VALID: &[&str] =
    &[r#"{"location":{"lat":48.1,"lon":11.6}}"#, r#"{"location":{"lat":-33,"lon":151},"days":7}"#];

pub const INVALID: &[&str] = &[r#"{"location":{"lat":91,"lon":0}}"#, r#"{"location":{"lat":0,"lon":0},"days":0}"#];
