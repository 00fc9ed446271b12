package dev.holdfire.it.harness;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** What a {@link ScriptedServer} does once it has read a whole request. */
public sealed interface Reply {
  Answer OK = status(200);

  /** Closes the connection in good order, without a byte of answer. */
  Reply DROP = Fault.DROP;

  /** Aborts the connection. */
  Reply RESET = Fault.RESET;

  /** Sends a 200 and part of its body, and closes the connection. */
  Reply CUT_BODY = Fault.CUT_BODY;

  /** Says nothing until the server is closed, so that the client times out. */
  Reply SILENCE = after(new CountDownLatch(1), DROP);

  static Answer status(int status) {
    return new Answer(status, Map.of(), "");
  }

  /** Holds the reply back until the latch opens or the server is closed. */
  static Reply after(CountDownLatch latch, Reply then) {
    return new Stall(latch, then);
  }

  enum Fault implements Reply {
    DROP,
    RESET,
    CUT_BODY
  }

  record Stall(CountDownLatch latch, Reply then) implements Reply {}

  record Answer(int status, Map<String, String> headers, String body) implements Reply {
    public Answer header(String name, String value) {
      Map<String, String> more = new LinkedHashMap<>(headers);
      more.put(name, value);
      return new Answer(status, more, body);
    }

    public Answer body(String text) {
      return new Answer(status, headers, text);
    }
  }
}
