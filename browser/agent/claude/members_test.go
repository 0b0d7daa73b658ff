package claude_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

const workbench = `<title>Bench</title><body style="margin:0;height:4000px">
<div id=pad style="width:400px;height:200px;background:#00f;user-select:none"><div style="width:40px;height:40px;background:#f00"></div></div>
<p>Three orders are waiting.</p>
<button onclick="seen.push('saved');console.log('saved the order');fetch('/orders.json')" onmouseenter="this.title='hovered'">Save</button>
<label>Name <input id=who></label> <label>Paid <input id=paid type=checkbox></label>
<label>Size <select id=size><option>Small<option>Large</select></label> <label>Count <input id=count type=number></label>
<label>Receipt <input id=file type=file></label>
<button id=far style="position:absolute;top:3000px">Distant</button>
<script>
const log = (type, word) => pad.addEventListener(type, e => { e.preventDefault(); seen.push(word(e)) })
log('click', e => 'click' + e.detail + (e.shiftKey ? ' shift' : ''))
log('auxclick', e => 'button' + e.button)
pad.oncontextmenu = e => e.preventDefault()
let pressed, pointer, stroke, keyDown, heldFor
pad.onmousedown = e => { pressed = e.x + ':' + e.y }
pad.onmousemove = e => { pointer = e.x + ':' + e.y + ' buttons ' + e.buttons }
pad.onmouseup = e => { stroke = pressed + ' to ' + e.x + ':' + e.y }
onkeydown = e => { if (!e.repeat) keyDown = e.timeStamp }
onkeyup = e => { heldFor = e.key + ' ' + (e.timeStamp - keyDown >= 150) }
</script>`

func TestEveryMemberHasItsEffect(t *testing.T) {
	uploads := t.TempDir()
	must(t, os.WriteFile(filepath.Join(uploads, "receipt.txt"), []byte("paid in full"), 0o600))
	site := chrometest.Serve(t, chrometest.Routes{"/": workbench, "/two": "<title>Two</title>Second page", "/orders.json": "[]"})
	m := newModel(t, connect(t, policy.Config{AllowJS: true, UploadDir: uploads}), nil)

	first := m.ok("navigate", object{"url": site.URL}).says(`button "Save"`).active()
	m.expect("document.title", "Bench")
	readMembers(m)
	pointerMembers(m)
	formMembers(m)
	logMembers(m)
	scrollMembers(m)
	tabMembers(m, first, site)

	declared := m.declared()
	if len(declared) != 31 {
		t.Errorf("%d members are declared, want 31", len(declared))
	}
	for name, config := range declared {
		if !config.Enabled || !m.worked[name] {
			t.Errorf("%s: enabled %v, worked %v", name, config.Enabled, m.worked[name])
		}
	}
}

func colourAt(picture image.Image, x, y int) string {
	r, g, b, _ := picture.At(x, y).RGBA()
	return fmt.Sprint(r>>15, g>>15, b>>15)
}

func readMembers(m *model) {
	m.ok("read_page", object{"filter": nil}).says("Three orders").omits("Distant")
	m.ok("read_page", object{"filter": "all"}).says("Distant")
	m.ok("read_page", object{"filter": "interactive"}).says("Save").omits("Three orders")
	m.ok("read_page", object{"ref": m.ref("size select")["ref"], "depth": 3}).says("Large").omits("Save")
	m.ok("get_page_text", object{}).says("Three orders are waiting.")
	m.ok("find", object{"query": "distant button"}).says(`button "Distant"`)

	shot := m.ok("screenshot", object{}).image()
	if red, blue := colourAt(shot, 20, 20), colourAt(shot, 200, 100); red != "1 0 0" || blue != "0 0 1" {
		m.Errorf("the screenshot shows %s and %s, want red and blue", red, blue)
	}
	zoom := m.ok("zoom", object{"region": []int{0, 0, 80, 40}}).image()
	if width := zoom.Bounds().Dx(); width <= 80 || colourAt(zoom, width*4/10, 10) != "1 0 0" || colourAt(zoom, width*6/10, 10) != "0 0 1" {
		m.Errorf("the zoom, of %v, is not an enlargement that is half red and half blue", zoom.Bounds())
	}
}

func pointerMembers(m *model) {
	for member, want := range map[string]string{
		"left_click": "click1", "double_click": "click1,click2", "triple_click": "click1,click2,click3",
		"right_click": "button2", "middle_click": "button1",
	} {
		m.ok(member, object{"target": at(100, 60)})
		m.saw(want)
		m.expect("pressed", "100:60")
	}
	m.ok("left_click", object{"target": at(100, 60), "modifiers": "shift"})
	m.saw("click1 shift")
	m.ok("hover", object{"target": m.ref("save button")})
	m.expect("document.querySelector('button').title", "hovered")
	m.ok("left_click_drag", object{"from": at(60, 70), "target": at(300, 150)})
	m.expect("stroke", "60:70 to 300:150")

	m.ok("left_mouse_down", object{"target": at(80, 90)})
	m.ok("mouse_move", object{"target": at(120, 110)})
	m.expect("pointer", "120:110 buttons 1")
	m.ok("left_mouse_up", object{"target": at(200, 130)})
	m.expect("stroke", "80:90 to 200:130")
}

func formMembers(m *model) {
	m.ok("left_click", object{"target": m.ref("name field")})
	m.ok("type", object{"text": "Zoë Smith"})
	m.expect("who.value", "Zoë Smith")
	m.ok("key", object{"text": "BackSpace", "repeat": 6})
	m.expect("who.value", "Zoë")
	m.ok("hold_key", object{"text": "shift", "duration": 0.3})
	m.expect("heldFor", "Shift true")

	for query, value := range map[string]any{"name field": "Ann", "paid checkbox": true, "size select": "Large", "count field": 12} {
		m.ok("form_input", object{"target": m.ref(query), "value": value})
	}
	m.expect("[who.value, paid.checked, size.value, count.value].join()", "Ann,true,Large,12")
	m.ok("file_upload", object{"target": m.ref("receipt"), "paths": []string{"receipt.txt"}, "document_ids": nil})
	m.ok("javascript_exec", object{"text": "document.title = await file.files[0].text()"}).says(`"paid in full"`)
	m.expect("document.title", "paid in full")
	m.fails("file_upload", object{"target": m.ref("receipt"), "document_ids": []string{"file_1"}}).says("document_ids")

	m.expect("(window.began = performance.now()) > 0", "true")
	m.ok("wait", object{"duration": 0.3})
	m.expect("performance.now() - began >= 299", "true")
}

// logMembers checks that each read of a log tells only what is new.
func logMembers(m *model) {
	for range 2 {
		m.ok("left_click", object{"target": m.ref("save button")})
		m.ok("read_console", object{}).says("saved the order")
		m.ok("read_network", object{}).says("/orders.json").says("200")
		m.ok("read_console", object{}).omits("saved the order")
		m.ok("read_network", object{}).omits("/orders.json")
	}
}

func scrollMembers(m *model) {
	m.ok("screenshot", object{})
	m.ok("scroll", object{"target": at(500, 100), "scroll_direction": "down"})
	m.expect("scrollY", "300")
	m.ok("scroll", object{"target": at(500, 100), "scroll_direction": "up", "scroll_amount": 1})
	m.expect("scrollY", "200")
	m.ok("scroll_to", object{"target": m.ref("distant button")})
	m.expect("far.getBoundingClientRect().top > 0 && far.getBoundingClientRect().bottom <= innerHeight", "true")
}

func tabMembers(m *model, first string, site *chrometest.Site) {
	opened := m.ok("new_tab", object{})
	second := opened.active()
	if got := fmt.Sprint(opened.state().Changes); second == first || got != "[map[tab_id:"+second+" type:tab_opened]]" {
		m.Errorf("new_tab made %s active, with the changes %s", second, got)
	}
	m.ok("navigate", object{"url": site.URL + "/two"})
	m.expect("document.title", "Two")
	if tabs := m.ok("list_tabs", object{}).state().Tabs; len(tabs) != 2 || tabs[1].Title != "Two" || tabs[1].URL != site.URL+"/two" {
		m.Errorf("the tabs are %+v", tabs)
	}
	if r := m.ok("get_page_text", object{"tab_id": first}).says("Three orders"); r.active() != second {
		m.Error("a tab_id changed the active tab")
	}
	m.ok("switch_tab", object{"tab_id": first})
	m.expect("location.pathname", "/")
	if r := m.ok("close_tab", object{"tab_id": first}); len(r.state().Tabs) != 1 || r.active() != second {
		m.Errorf("closing the active tab left %+v", r.state().Tabs)
	}
	m.expect("location.pathname", "/two")
	if r := m.ok("close_tab", object{"tab_id": second}); len(r.state().Tabs) != 0 {
		m.Errorf("closing the last tab left %+v", r.state().Tabs)
	}
}
