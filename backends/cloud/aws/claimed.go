package aws

import (
	"stateaudit/backends/cloud"
	"stateaudit/backends/packed"
)

// claimed is what the states hold, which decides what is worth a request.
type claimed struct {
	names   packed.Set[cloud.Key] // by Type and Name alone
	types   map[cloud.Key]bool    // by Type and Region alone
	buckets []cloud.Key           // those whose account is not known
}

func claimedBy(request cloud.Request) *claimed {
	c := &claimed{types: map[cloud.Key]bool{}}
	for claim := range request.Claimed() {
		c.names.Add(key(claim.Type, claim.Name))
		c.types[typeIn(claim.Type, claim.Region)] = true
		if claim.Type == "aws_s3_bucket" && claim.Account == "" {
			c.buckets = append(c.buckets, claim)
		}
	}
	return c
}

// mayLieIn reports whether a state may hold an object of a type in a region.
func (c *claimed) mayLieIn(typeName, region string) bool {
	return c.types[typeIn(typeName, region)] || c.types[typeIn(typeName, "")]
}

func typeIn(typeName, region string) cloud.Key {
	return cloud.Key{Type: typeName, Place: cloud.Place{Region: region}}
}
