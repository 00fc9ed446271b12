package dev.holdfire.agent.gateway.host;

import dev.holdfire.agent.gateway.relay.Relay;
import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Lines;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.log.Log;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A host that has started the gateway, and talks to it on its standard input and output. */
public final class StandardStreams implements Reply {
  private final InputStream in;
  private final OutputStream out;

  public StandardStreams(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  @Override
  public boolean send(Message message) {
    byte[] line = message.json().toLine();
    try {
      synchronized (out) {
        out.write(line);
        out.flush();
      }
      return true;
    } catch (IOException closed) {
      return false;
    }
  }

  /** A host may hide an error, and a notification has none, so the log tells of it too. */
  @Override
  public void fail(Failure failure, @Nullable Message error) {
    if (failure.kind() != Failure.Kind.LOST || failure.head() != null) {
      Log.warn("server", () -> "A message to the server failed: " + failure.cause() + ".");
    }
    Reply.super.fail(failure, error);
  }

  /** Gives the host's messages to the relay, and returns at the end of the input. */
  public void readInto(Relay relay) {
    Lines lines = Lines.ofMessages(in);
    try {
      while (passOn(lines, relay)) {}
    } catch (IOException closed) {
      // It is the same as the end of the input.
    }
  }

  private boolean passOn(Lines lines, Relay relay) throws IOException {
    byte[] line;
    try {
      line = lines.next();
    } catch (Lines.TooLarge large) {
      refuse(large.envelope(), relay);
      return true;
    }
    if (line == null || Lines.isBlank(line)) {
      return line != null;
    }
    Message message = Message.parse(line);
    if (message == null) {
      send(Message.notJson());
    } else {
      relay.fromHost(message, Headers.NONE, this);
    }
    return true;
  }

  private void refuse(Message envelope, Relay relay) {
    Log.warn(
        "too large", () -> "A message from the host " + Message.TOO_LARGE + ", and was dropped.");
    if (envelope.method().isEmpty() && envelope.id().isPresent()) {
      relay.fromHost(Message.tooLarge(envelope), Headers.NONE, Reply.NOBODY);
    } else {
      send(Message.tooLarge(envelope));
    }
  }
}
