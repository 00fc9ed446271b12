package dev.holdfire.agent.operator;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.operator.Messages.Line;
import dev.holdfire.agent.operator.Messages.Request;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.function.Supplier;

/** Answers one request in this process's {@link Mailbox}. */
final class Answering {
  private final Writer out;

  private Answering(FileChannel file) {
    this.out = new BufferedWriter(Channels.newWriter(file, US_ASCII));
  }

  /** Closes the file. An answer that cannot be finished is cut away, which tells the command. */
  static void answer(FileChannel file, Supplier<Operator> operator) {
    try (file) {
      BufferedReader in = new BufferedReader(Channels.newReader(file, US_ASCII));
      if (!Mailbox.GREETING.equals(in.readLine())) {
        return;
      }
      try {
        Request request = Messages.read(String.valueOf(in.readLine()), Request.class);
        new Answering(file).answer(request, operator.get());
      } catch (Throwable fault) {
        file.truncate(0);
        throw fault;
      }
    } catch (Throwable fault) {
      Log.fault("A request of the ledger command was not answered", fault);
    }
  }

  private void answer(Request request, Operator operator) throws IOException {
    try {
      send(Line.last(carryOut(request, operator)));
    } catch (LedgerException fault) {
      send(Line.of(fault));
    }
    out.flush();
  }

  private long carryOut(Request request, Operator operator) {
    if (request.list() != null) {
      return operator.list(request.list(), call -> send(Line.of(call)));
    }
    if (request.show() != null) {
      send(Line.of(operator.show(request.show())));
      return 0;
    }
    Operator.Order order = Objects.requireNonNull(request.change());
    operator.change(order, result -> changed(order, result));
    return 0;
  }

  /** The log outlasts a ledger in memory. */
  private void changed(Operator.Order order, Operator.Result result) {
    Operator.Ruling ruling = order.change().ruling();
    if (ruling != null && !order.isTrial() && result.obstacle() == null) {
      Log.info(
          "resolved",
          () ->
              "Invocation %s was resolved as %s by %s."
                  .formatted(result.id(), ruling.outcome(), ruling.verdict().by()));
    }
    send(Line.of(result));
  }

  private void send(Line line) {
    try {
      out.write(Messages.write(line));
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
