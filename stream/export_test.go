package stream

import (
	"net/http"
	"time"
)

func (c *Client) SetTransport(t http.RoundTripper) { c.transport = t }

func ParseEvent(data []byte) (Event, time.Time, error) { return parseEvent(data) }
