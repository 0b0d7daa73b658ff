package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// flatResult is a CallToolResult that encodes in one pass. The SDK's own has a
// MarshalJSON at each level, and encoding/json scans all that each one returns.
type flatResult struct {
	sdk.ResultBase
	Content    []flatContent `json:"content"`
	IsError    bool          `json:"isError,omitempty"`
	ResultType string        `json:"resultType,omitempty"`
}

type flatContent struct {
	Type     string  `json:"type"`
	Text     *string `json:"text,omitempty"`
	Data     []byte  `json:"data,omitempty"`
	MIMEType string  `json:"mimeType,omitempty"`
}

// flatten swaps a result of plain text and images for a flatResult.
func flatten(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		res, err := next(ctx, method, req)
		call, isCall := req.(*sdk.CallToolRequest)
		whole, _ := res.(*sdk.CallToolResult)
		if err != nil || !isCall || whole == nil || len(whole.Content) == 0 || whole.StructuredContent != nil {
			return res, err
		}
		flat := &flatResult{ResultBase: sdk.ResultBase{Meta: whole.Meta}, IsError: whole.IsError}
		if call.ProtocolVersion() >= firstRoundTripVersion {
			flat.ResultType = "complete"
		}
		for _, content := range whole.Content {
			if text, ok := content.(*sdk.TextContent); ok && text.Meta == nil && text.Annotations == nil {
				flat.Content = append(flat.Content, flatContent{Type: "text", Text: &text.Text})
			} else if image, ok := content.(*sdk.ImageContent); ok && image.Meta == nil && image.Annotations == nil {
				flat.Content = append(flat.Content, flatContent{Type: "image", Data: image.Data, MIMEType: image.MIMEType})
			} else {
				return res, nil
			}
		}
		return flat, nil
	}
}
