//! Writes `fn-config/schema.json`, the JSON Schema of our kinds for editors. The binary holds
//! that file, since the code that derives it would add a fifth to its size.
//!
//! It is derived from the types that read those resources, and then widened to what the reader
//! takes besides: any scalar for a string, `{$patch: delete}` for any field, an edit for any list, a partial map, which a
//! layer may complete, and a null wherever Kubernetes' own types appear.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::expand::spec::Workload;
use crate::finding::Rule;
use crate::layers::{WorkloadDefaults, WorkloadOverlay};
use crate::settings::WorkloadSettings;

const VOLUME: &str = "io.k8s.api.core.v1.Volume";

#[test]
fn the_committed_schema_is_written_from_the_types() {
    let (file, text) = (concat!(env!("CARGO_MANIFEST_DIR"), "/fn-config/schema.json"), format!("{:#}\n", document()));
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(file, &text).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == text, "run `UPDATE_GOLDEN=1 cargo test --lib schema`");
}

fn document() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let workload = generator.subschema_for::<Workload>();
    let others = [
        ("WorkloadSettings", generator.subschema_for::<WorkloadSettings>()),
        ("WorkloadDefaults", generator.subschema_for::<WorkloadDefaults>()),
        ("WorkloadOverlay", generator.subschema_for::<WorkloadOverlay>()),
    ];
    let mut definitions = Value::Object(generator.take_definitions(true));
    definitions["PartialSpec"] = json!({"$ref": "#/definitions/Spec"});

    let sources =
        definitions.get(VOLUME).and_then(|volume| volume.get("properties")?.as_object().cloned()).unwrap_or_default();
    if let Some(fields) = definitions.pointer_mut("/MountedVolume/properties").and_then(Value::as_object_mut) {
        fields.extend(sources.into_iter().filter(|(name, _)| name != "name"));
    }
    if let Some(rules) = definitions.pointer_mut("/SettingsSpec/properties/rules").and_then(Value::as_object_mut) {
        rules.insert("propertyNames".into(), json!({"enum": Rule::all().map(|rule| rule.id()).collect::<Vec<_>>()}));
    }
    for (name, definition) in definitions.as_object_mut().into_iter().flatten() {
        let is_kubernetes = name.starts_with("io.k8s.");
        widen(definition, is_kubernetes);
        match definition.as_object_mut().filter(|definition| definition.contains_key("properties")) {
            Some(definition) if is_kubernetes => close_kubernetes_struct(definition),
            Some(definition) => {
                if !name.starts_with("Workload") {
                    definition.remove("required");
                }
                definition.insert("patternProperties".into(), json!({r"^\$patch$": true}));
            }
            None => {}
        }
    }
    let mut document = others.into_iter().fold(json!(workload), |rest, (kind, schema)| {
        json!({"if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]}, "then": schema, "else": rest})
    });
    document["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    document["title"] = "krm-workload".into();
    document["description"] = "A Workload, WorkloadDefaults, WorkloadOverlay or WorkloadSettings.".into();
    document["definitions"] = definitions;
    document
}

fn close_kubernetes_struct(definition: &mut Map<String, Value>) {
    definition.remove("required");
    definition.insert("additionalProperties".into(), false.into());
    definition.insert("patternProperties".into(), json!({r"^\$(patch|retainKeys)$": true}));
}

fn widen(schema: &mut Value, nullable: bool) {
    let Some(schema) = schema.as_object_mut() else { return };
    let is_free = !schema.contains_key("enum") && !schema.contains_key("const") && !schema.contains_key("pattern");
    let mut directives = None;
    if let Some(declared) = schema.get_mut("type") {
        let mut types = declared.as_array().cloned().unwrap_or_else(|| vec![declared.clone()]);
        if is_free && types.contains(&"string".into()) {
            types.extend(["number".into(), "boolean".into()]);
        }
        if nullable && !types.contains(&"null".into()) {
            types.push("null".into());
        }
        if is_free && !types.contains(&"object".into()) && types != ["null"] {
            let is_list = types.contains(&"array".into());
            directives =
                Some(if is_list { &["$patch", "$set", "$append", "$remove", "$replace"][..] } else { &["$patch"] });
            types.push("object".into());
        }
        *declared = if let [only] = types.as_slice() { only.clone() } else { types.into() };
    }
    if let Some(directives) = directives {
        schema.insert("propertyNames".into(), json!({"enum": directives}));
        schema.insert("minProperties".into(), 1.into());
    }
    // Widened alternatives may overlap.
    if let Some(alternatives) = schema.remove("oneOf") {
        schema.insert("anyOf".into(), alternatives);
    }
    schema.remove("format");
    // An editor's tooltip needs no more than the first paragraph.
    if let Some(Value::String(description)) = schema.get_mut("description") {
        description.truncate(description.find("\n\n").unwrap_or(description.len()));
    }
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(|field| widen(field, nullable)),
            ("anyOf" | "allOf", Value::Array(alternatives)) => {
                alternatives.iter_mut().for_each(|alternative| widen(alternative, nullable))
            }
            ("items" | "additionalProperties", inner) => widen(inner, nullable),
            _ => {}
        }
    }
}
