package cdp

import (
	"reflect"
	"sync"
)

type locals struct{ values sync.Map }

func (l *locals) store() *sync.Map { return &l.values }

// Local returns the one value of type T that belongs to owner, a *Page or a
// *Conn, and makes it with create the first time. It lets packages that work on
// a Page keep state, such as refs or held keys, that lives as long as the Page.
func Local[T any](owner interface{ store() *sync.Map }, create func() *T) *T {
	key := reflect.TypeFor[T]()
	once, ok := owner.store().Load(key)
	if !ok {
		once, _ = owner.store().LoadOrStore(key, sync.OnceValue(create))
	}
	return once.(func() *T)()
}
