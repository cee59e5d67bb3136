package wiki

import "net/http"

// SetTransport lets a test stand between the client and the wiki.
func (c *Client) SetTransport(t http.RoundTripper) { c.transport = t }
