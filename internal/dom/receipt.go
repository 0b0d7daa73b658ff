package dom

import "context"

// Gesture is the input that completes an action.
type Gesture struct {
	// Kind is "press", "release", "move", "wheel", "keys" or "text".
	Kind string
	// Times is how many keys there are, modifiers aside. Zero means one.
	Times int
}

// Receipts are the word of documents that they got a gesture. They are given as
// it arrives, and so outlast a document that leaves. The zero value is ready.
type Receipts struct{ byDoc map[*Doc]Pending }

// Expect has d listen for a gesture, in place of any earlier one. It does not
// wait, and input can overtake it unless another call on d comes between.
func (r *Receipts) Expect(d *Doc, g Gesture) {
	if r.byDoc == nil {
		r.byDoc = map[*Doc]Pending{}
	}
	r.byDoc[d] = d.Send("receipt", g.Kind, max(g.Times, 1))
}

// Close stops listening. It returns why a document went away, if one did and
// none had the gesture, which may then have landed on whatever took its place.
func (r *Receipts) Close(ctx context.Context) (lost error) {
	received := false
	for d, receipt := range r.byDoc {
		var got bool
		select {
		case <-receipt.reply.Done():
			_ = receipt.Wait(ctx, &got) // a document that has gone gives none
		default:
			d.Send("endReceipt")
		}
		received = received || got
		if err := d.Frame.Session.Err(); err != nil {
			lost = err
		} else if !d.Current() {
			lost = ErrDocumentGone
		}
	}
	if r.byDoc = nil; received {
		return nil
	}
	return lost
}
