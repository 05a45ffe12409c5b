package backends

import (
	"cmp"
	"encoding/base64"
	"strings"
)

// KeyVariable names the variable that may hold a store's customer-supplied key.
func (a Access) KeyVariable(kind Kind) string {
	if kind == GCS {
		return cmp.Or(a.CustomerKeyEnv, "GOOGLE_ENCRYPTION_KEY")
	}
	return cmp.Or(a.CustomerKeyEnv, "AWS_SSE_CUSTOMER_KEY")
}

// CustomerKey decodes the customer-supplied key that a variable gave; nil if it gave none.
func CustomerKey(variable, encoded string) ([]byte, error) {
	if encoded == "" {
		return nil, nil
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil || len(key) != 32 {
		return nil, &Problem{Reason: variable + " does not hold a customer-supplied key", Fix: "Set it to the base64 of the key's 32 bytes."}
	}
	return key, nil
}
