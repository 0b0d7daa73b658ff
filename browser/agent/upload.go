package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
)

// FileUpload is the tool file_upload.
type FileUpload struct {
	Ref    browser.Ref    `json:"ref,omitempty" about:"A file input or its button; omit to answer an open chooser"`
	Target *browser.Query `json:"target,omitempty" unlisted:"true"`
	Paths  []string       `json:"paths" about:"Relative to the upload folder"`
}

func (in FileUpload) spot() Spot { return Spot{Ref: in.Ref, Target: in.Target} }

func (in FileUpload) check() error {
	const mostFiles = 100
	if len(in.Paths) == 0 || len(in.Paths) > mostFiles {
		return fmt.Errorf(`"paths" must name 1 to %d files`, mostFiles)
	}
	return in.spot().valid("", false)
}

// permitted lets a missing file pass, since an earlier step may yet download it.
func (in FileUpload) permitted(p *policy.Policy) error {
	for _, path := range in.Paths {
		if file, err := p.OpenUpload(path); err == nil {
			_ = file.Close() // nothing was written
		} else if errors.Is(err, policy.ErrNotAllowed) {
			return err
		}
	}
	return nil
}

func (in FileUpload) run(ctx context.Context, r *Request, res *Result) error {
	target, err := r.locate(ctx, in.spot(), exactly)
	if err != nil {
		return err
	}
	return r.report(res)(r.Tab.UploadByRule(ctx, target, in.Paths...))
}
