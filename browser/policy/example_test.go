package policy_test

import (
	"context"
	"fmt"
	"log"

	"github.com/axdrive/axdrive/browser/policy"
)

func Example() {
	p, err := policy.New(policy.Config{
		Allow:      []string{"https://shop.test", "https://*.shop.test"},
		AllowFetch: []string{"GET https://shop.test/api"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.CheckDocument("https://help.shop.test/returns"))
	fmt.Println(p.CheckFetch("DELETE", "https://shop.test/api/orders/7"))
	// Output:
	// <nil>
	// fetching "DELETE https://shop.test/api/orders/7" is not allowed: the fetch rules are GET https://shop.test/api. Do not try to work around this; tell the user if the task needs it
}

func ExampleJournal_Do() {
	var journal policy.Journal // or policy.OpenJournal, to hold across a crash
	call := policy.Call{ID: "pay-7", Tool: "click", Args: `{"ref":"ref_12"}`}
	for range 2 {
		out, err := journal.Do(context.Background(), call, func() policy.Outcome {
			fmt.Println("clicking")
			return policy.Outcome{Text: "Order placed"}
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(out.Text, out.Repeated)
	}
	// Output:
	// clicking
	// Order placed false
	// Order placed true
}
