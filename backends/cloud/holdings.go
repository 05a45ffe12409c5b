package cloud

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"stateaudit/backends/packed"
	"stateaudit/backends/tfstate"
	"stateaudit/backends/value"
)

// Manages reports whether a resource manages something in the Catalog's cloud.
func (c *Catalog) Manages(r *tfstate.Resource) bool {
	return !r.Data && slices.Contains(c.Providers, r.ProviderName())
}

// Holdings is the resources that one state manages in one cloud. They
// stay packed, and their claims are worked out whenever they are needed.
type Holdings struct {
	Catalog *Catalog
	State   string    // its URI
	Written time.Time // when it was last written

	resources packed.List[claimant, *claimant]
	sites     map[site]settled
}

// claimant is a resource, and what it says by itself of where it lies.
type claimant struct {
	tfstate.Resource
	said Place
}

func (c *claimant) Fields(codec *packed.Codec) {
	codec.Text(&c.said.Account, &c.said.Region)
	c.Resource.Fields(codec)
}

// site is a provider configuration, and a place that some of its resources say.
type site struct {
	provider string
	said     Place
}

// settled is where the resources of a site lie, and how many they are.
type settled struct {
	Place
	count int
}

// NewHoldings starts empty. Add its resources, then Close it.
func (c *Catalog) NewHoldings() *Holdings { return &Holdings{Catalog: c, sites: map[site]settled{}} }

// Add copies a resource that the Catalog Manages. Of the attributes that are not set it keeps only those that are compared.
func (h *Holdings) Add(r *tfstate.Resource) {
	one, row := claimant{*r, h.Catalog.Place(r)}, h.Catalog.Types[r.Type]
	kept := make([]value.Value, 0, 64) // on the stack
	for _, attribute := range r.Attributes.Items {
		if row != nil && (!attribute.Empty() || slices.Contains(row.Compared, attribute.Name)) {
			kept = append(kept, attribute)
		}
	}
	if one.Attributes.Items = append([]value.Value(nil), kept...); row != nil && row.Global {
		one.said.Region = Global
	}
	at := site{r.Provider, one.said}
	h.sites[at] = settled{count: h.sites[at].count + 1}
	h.resources.Add(&one)
}

// Close names the state, and completes each site from the others of its provider configuration.
func (h *Holdings) Close(state string, written time.Time) {
	h.State, h.Written = state, written
	accounts, regions := unanimous{}, unanimous{}
	for s := range h.sites {
		if !h.Catalog.ManyAccounts {
			accounts.vote(s.provider, s.said.Account)
		}
		if s.said.Region != Global {
			regions.vote(s.provider, s.said.Region)
		}
	}
	for s, at := range h.sites {
		h.sites[s] = settled{Place{cmp.Or(s.said.Account, accounts[s.provider]), cmp.Or(s.said.Region, regions[s.provider])}, at.count}
	}
	h.resources.Trim()
}

// claims are those of a resource that lies at a place.
func (c *Catalog) claims(r *tfstate.Resource, at Place) (claims []Claim) {
	if row := c.Types[r.Type]; row != nil {
		claims = row.Claims(r.Attributes)
	}
	for i := range claims {
		c.place(&claims[i], at)
	}
	return claims
}

func (c *Catalog) place(claim *Claim, at Place) {
	for _, key := range []*Key{&claim.Key, &claim.Parent} {
		if key.Type == "" {
			continue
		}
		if t := c.Types[key.Type]; t != nil && t.Global {
			key.Region = cmp.Or(key.Region, Global)
		}
		key.Place = Place{cmp.Or(key.Account, at.Account), cmp.Or(key.Region, at.Region)}
	}
}

// unanimous holds for each provider configuration the one value that its
// resources give, or "" once they disagree.
type unanimous map[string]string

func (u unanimous) vote(provider, choice string) {
	switch earlier, voted := u[provider]; {
	case choice == "":
	case !voted:
		u[provider] = choice
	case earlier != choice:
		u[provider] = ""
	}
}

// Places counts the states' resources by where they lie, which is the default for what to read.
func (r Request) Places() map[Place]int {
	places := map[Place]int{}
	for _, holdings := range r.States {
		for _, at := range holdings.sites {
			places[at.Place] += at.count
		}
	}
	return places
}

// Claimed yields the objects whose details matter: those that the states hold, and their
// parents. With each it tells whether the claim Owns it. It unpacks every resource.
func (r Request) Claimed() iter.Seq2[Key, bool] {
	named := func(key Key) bool { return key.Name != "" && !strings.Contains(key.Name, Hidden) }
	return func(yield func(Key, bool) bool) {
		for claims := range ahead(r.States, nil, r.claims) {
			for _, claim := range claims {
				if claim.Role != Lists && (named(claim.Key) && !yield(claim.Key, claim.Role == Owns) || named(claim.Parent) && !yield(claim.Parent, false)) {
					return
				}
			}
		}
	}
}

func (r Request) claims(ref Ref) []Claim {
	state := r.States[ref.state]
	one := state.resources.At(int(ref.resource))
	return state.Catalog.claims(&one.Resource, state.sites[site{one.Provider, one.said}].Place)
}

func (c *Claim) hidden() bool { return strings.Contains(c.Name, Hidden) }
