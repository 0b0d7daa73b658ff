package agent

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A field is one argument of a tool, as its struct tags describe it: json gives
// the name, and omitempty makes it optional; about and enum are for the model;
// an unlisted one works but is left out of the schema; and a needed one is shown
// as required, since only an unlisted one can stand in for it.
type field struct {
	name, about        string
	enum               []string
	required, unlisted bool
	needed             bool
	index              []int
	kind               reflect.Type
}

var fieldCache sync.Map // reflect.Type to []field

func fieldsOf(input reflect.Type) []field {
	if known, ok := fieldCache.Load(input); ok {
		return known.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(input) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		fields = append(fields, field{
			name: name, about: f.Tag.Get("about"), enum: strings.Fields(f.Tag.Get("enum")),
			required: options == "", needed: f.Tag.Get("needed") != "", unlisted: f.Tag.Get("unlisted") != "", index: f.Index, kind: f.Type,
		})
	}
	fieldCache.Store(input, fields)
	return fields
}

// schema is the little of JSON Schema that the tools need. A general generator
// adds null types and closed objects, which a model pays for on every turn.
type schema struct {
	Type        any                `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Open        bool               `json:"additionalProperties,omitempty"`
}

func (e *entry) schema() json.RawMessage {
	s := schema{Type: "object", Properties: map[string]*schema{"tab_id": {Type: "string"}}}
	if !e.readOnly {
		s.Properties["request_id"] = &schema{Type: "string"}
	}
	for _, f := range fieldsOf(reflect.TypeOf(e.input)) {
		if f.unlisted {
			continue
		}
		property := schemaOf(f.kind)
		property.Description, property.Enum = f.about, f.enum
		s.Properties[f.name] = property
		if f.required || f.needed {
			s.Required = append(s.Required, f.name)
		}
	}
	slices.Sort(s.Required)
	text, _ := json.Marshal(s) // it holds only strings
	return text
}

func schemaOf(kind reflect.Type) *schema {
	switch kind.Kind() {
	case reflect.Pointer:
		return schemaOf(kind.Elem())
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(kind.Elem())}
	case reflect.Map, reflect.Struct:
		return &schema{Type: "object", Open: true}
	case reflect.Interface:
		return &schema{Type: []string{"string", "boolean", "array"}, Items: &schema{Type: "string"}}
	}
	return &schema{Type: "string"}
}
