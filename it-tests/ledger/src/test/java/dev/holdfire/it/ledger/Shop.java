package dev.holdfire.it.ledger;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.ProbeResult;
import dev.holdfire.ReadOnly;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Tools whose effects are lines of a file, which processes share and a crash does not undo. */
final class Shop {
  private final Path effects;

  record Order(String key, long pid) {}

  /** A test's say in a body: it is given the effect, to cause when and if it likes. */
  interface Body extends Consumer<Runnable> {}

  Shop(Path effects) {
    this.effects = effects;
  }

  @Mutating(name = "order")
  Order order(@IdempotencyKey String key, @Incidental Body body) {
    body.accept(() -> write(key));
    return new Order(key, ProcessHandle.current().pid());
  }

  @Mutating(name = "pay", probe = "findPayment")
  String pay(String invoice, @Incidental Body body) {
    body.accept(() -> write(invoice));
    return "paid";
  }

  ProbeResult findPayment(String invoice, Body unused) {
    return read().contains(invoice) ? ProbeResult.applied("found") : ProbeResult.notApplied();
  }

  @Mutating(name = "mail")
  String mail(String text, @Incidental Body body) {
    body.accept(() -> write(text));
    return "mail " + read().size();
  }

  /** Two writes inside a third. The order behaves as told, after a mail has lost its answer. */
  @Mutating(name = "checkout")
  void checkout(String cart, @Incidental Body lostMail, @Incidental Body order) {
    try {
      mail(cart, lostMail);
    } catch (UncheckedIOException lost) {
      // The order matters more than the mail.
    }
    order(cart, order);
  }

  @Mutating(name = "notify")
  int post(URI hook, String secret) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(hook).POST(HttpRequest.BodyPublishers.ofString(secret)).build();
      return HttpClient.newHttpClient().send(request, BodyHandlers.discarding()).statusCode();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** It has no name, so its class and method identify it. */
  @Mutating
  void note(String text, @Incidental Body body) {
    body.accept(() -> write(text));
  }

  /** Writes all records but the last. */
  @Mutating(name = "import")
  void importAll(List<String> records, @Incidental Body body) {
    for (String record : records.subList(0, records.size() - 1)) {
      write(record);
      Invocation.current().item(record, Outcome.APPLIED);
    }
    body.accept(
        () -> Invocation.current().item(records.get(records.size() - 1), Outcome.NOT_APPLIED));
    throw new NotAppliedException("the last record is bad");
  }

  @Mutating(name = "upload")
  void upload(InputStream content, @Incidental Body body) {
    body.accept(() -> write("upload"));
  }

  @ReadOnly
  List<String> read() {
    return effectsIn(effects);
  }

  static List<String> effectsIn(Path file) {
    try {
      return Files.exists(file) ? Files.readAllLines(file) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(String line) {
    try {
      Files.writeString(effects, line + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
