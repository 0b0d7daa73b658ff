package main

import (
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/shop"
)

func TestChatSignsInOnceThePersonAgrees(t *testing.T) {
	address, stop := shop.Start()
	defer stop()
	var out strings.Builder
	term := newTerminal(strings.NewReader("Sign me in\nn\n\nGo on, I will agree\ny\n"), &out)
	ctx, b := connect(t, policy.Config{Confirm: []string{"click"}, Ask: term.confirm})
	var signIn object
	client := scriptedClaude(t,
		says(use("navigate", object{"url": address + "/signin"})),
		func(last []block) []object {
			signIn = object{"target": refOf(last[0], `button "Sign in"`)}
			return []object{
				use("form_input", object{"target": refOf(last[0], `textbox "Email"`), "value": shop.Email}),
				use("form_input", object{"target": refOf(last[0], `textbox "Password"`), "value": shop.Password}),
				use("left_click", signIn),
			}
		},
		says(text("You said no.\x1b[2J")),
		func([]block) []object { return []object{use("left_click", signIn)} },
		func(last []block) []object {
			if page := last[0].Content[0].Text; !strings.Contains(page, "Sign out") {
				t.Errorf("after the click:\n%s", page)
			}
			return []object{text("You are signed in.")}
		})
	must(t, chat(ctx, client, "scripted", b, term))

	for _, want := range []string{`· form_input textbox "Email"`, "Allow click at", "the user said no", "You said no.", `· click button "Sign in"`, "You are signed in."} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), shop.Password) || strings.Contains(out.String(), "\x1b") {
		t.Errorf("the terminal got %q", &out)
	}
}
