package cpudev

import "reflect"

// anyQuery hides a query's types, so that a test can go through them all.
type anyQuery interface {
	ID() uint32
	AnswerType() reflect.Type
	Ask(Subject) error
}

var TypedQueries = typedQueries

func (q Query[S, T]) AnswerType() reflect.Type { return reflect.TypeOf((*T)(nil)).Elem() }

func (q Query[S, T]) Ask(subject Subject) error {
	_, err := q.Get(subject.(S))
	return err
}
