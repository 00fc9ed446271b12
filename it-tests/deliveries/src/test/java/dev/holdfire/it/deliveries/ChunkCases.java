package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;

/** What holds for every form of a chunk-oriented step. The item "-" is a bad one. */
abstract class ChunkCases implements AutoCloseable {
  static final class BadAddress extends RuntimeException {}

  static final class Busy extends RuntimeException {}

  /** How a job ended, and whether Holdfire has left a note in its step's context. */
  record Result(String status, long skips, boolean hasNote) {}

  private static final class Client {
    static final HttpClient HTTP =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  final String id = Fork.unique();
  final ScriptedServer mailer = new ScriptedServer();
  final List<String> counted = new CopyOnWriteArrayList<>();
  final AtomicInteger failuresLeft = new AtomicInteger();

  // A test changes these before it runs the job.
  int chunkSize = 5;
  int threads = 1;
  boolean isFaultTolerant = true;
  boolean isInDatabaseTransaction;
  Class<? extends Throwable> skipped = BadAddress.class;
  Class<? extends Throwable> retried = Busy.class;
  UnaryOperator<String> processor = item -> item;
  Consumer<String> writer = item -> send(id, item);

  /** Runs the job, or restarts it if it has failed. */
  abstract Result run(String... items);

  @Mutating(notAppliedOn = {BadAddress.class, Busy.class})
  void send(String test, String to) {
    if (to.equals("-")) {
      throw new BadAddress();
    }
    if (to.equals("busy") && failuresLeft.getAndDecrement() > 0) {
      throw new Busy();
    }
    try {
      Client.HTTP.send(
          HttpRequest.newBuilder(URI.create(mailer.url("/")))
              .POST(BodyPublishers.ofString(to))
              .build(),
          BodyHandlers.discarding());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Mutating
  void insert(String test, String name) {
    Database.SQL.update("insert into invoices values (?, ?)", test, name);
    if (name.equals("busy") && failuresLeft.getAndDecrement() > 0) {
      throw new Busy();
    }
  }

  @Mutating
  void count(String test, String name) {
    if (name.equals("-")) {
      throw new BadAddress();
    }
    counted.add(name);
  }

  @ForkedTest(bothWays = true)
  void aScanWritesOnlyWhatIsMissing() {
    assertThat(run("ann", "bob", "-", "dee", "eve")).isEqualTo(completed(1));
    assertMails("ann bob dee eve", "ann bob ann bob dee eve");
  }

  @ForkedTest(bothWays = true)
  void equalItemsEachWriteInOneChunkAndInOthers() {
    isInDatabaseTransaction = true;

    assertThat(run("ann", "ann", "-", "ann", "bob", "ann", "-", "ann")).isEqualTo(completed(2));
    assertMails("ann ann ann bob ann ann", "ann ann ann ann ann bob ann ann ann");
  }

  @ForkedTest(bothWays = true)
  void manyEqualBadItemsAreAllSkipped() {
    assertThat(run("-", "-", "-", "-", "-", "-", "ann")).isEqualTo(completed(6));
    assertMails("ann", "ann");
  }

  @ForkedTest(bothWays = true)
  void aToolThatIsNotSeenToDoAnythingIsReplayedAndSkipped() {
    writer = item -> count(id, item);

    assertThat(run("ann", "-", "bob")).isEqualTo(completed(1));
    assertThat(String.join(" ", counted)).isEqualTo(Fork.guarded() ? "ann bob" : "ann ann bob");
  }

  @ForkedTest(bothWays = true)
  void anItemWhoseAnswerWasLostIsSkippedForItsOwnError() {
    isInDatabaseTransaction = true;
    skipped = UncheckedIOException.class;
    mailer.always(request -> request.body().equals("bob") ? Reply.DROP : Reply.OK);

    assertThat(run("ann", "bob", "dee")).isEqualTo(completed(1));
    assertMails("ann bob dee", "ann bob ann bob dee");
  }

  @ForkedTest(bothWays = true)
  void aRetryGoesOnAfterAWriteThatSucceeded() {
    isInDatabaseTransaction = true;
    failuresLeft.set(2);

    assertThat(run("ann", "ann", "busy", "ann")).isEqualTo(completed(0));
    assertMails("ann ann busy ann", "ann ann ann ann ann ann busy ann");
  }

  @ForkedTest(bothWays = true)
  void aRetryStopsAtAWriteInDoubt() {
    retried = UncheckedIOException.class;
    mailer.next(Reply.OK, Reply.DROP);

    assertThat(run("ann", "bob").status()).isEqualTo(Fork.guarded() ? "FAILED" : "COMPLETED");
    assertMails("ann bob", "ann bob ann bob");
  }

  @ForkedTest(bothWays = true)
  void rowsThatWereRolledBackAreWrittenAgain() {
    isInDatabaseTransaction = true;
    writer =
        item -> {
          insert(id, item);
          send(id, item);
        };

    assertThat(run("ann", "ann", "-", "bob")).isEqualTo(completed(1));
    assertThat(rows()).containsExactly("ann", "ann", "bob");
    assertMails("ann ann bob", "ann ann ann ann bob");
  }

  @ForkedTest(bothWays = true)
  void aProcessorWritesOnceForEachItem() {
    processor =
        item -> {
          send(id, "seen");
          if (item.equals("unreadable")) {
            throw new BadAddress();
          }
          return item.equals("filtered") ? null : item;
        };
    chunkSize = 6;

    assertThat(run("filtered", "ann", "unreadable", "ann", "-", "ann")).isEqualTo(completed(2));
    assertThat(Collections.frequency(mails(), "seen"))
        .matches(seen -> Fork.guarded() ? seen == 6 : seen > 6);
    assertThat(Collections.frequency(mails(), "ann")).isEqualTo(Fork.guarded() ? 3 : 5);
  }

  @ForkedTest(bothWays = true)
  void aProcessorsRetryGoesOnAfterItsWrite() {
    failuresLeft.set(1);
    processor =
        item -> {
          send(id, "seen");
          send(id, item);
          return null;
        };

    assertThat(run("busy", "ann")).isEqualTo(completed(0));
    assertMails("seen busy seen ann", "seen seen busy seen ann");
  }

  @ForkedTest(bothWays = true)
  void aRestartGoesOnWhereTheFailedChunkStoppedAndANewJobWritesAll() {
    isFaultTolerant = false;
    chunkSize = 3;
    failuresLeft.set(2);
    String[] items = {"ann", "bob", "dee", "ann", "busy", "ann", "ann"};

    assertThat(run(items).status()).isEqualTo("FAILED");
    assertThat(run(items).status()).isEqualTo("FAILED");
    assertThat(run(items)).isEqualTo(completed(0));
    assertMails("ann bob dee ann busy ann ann", "ann bob dee ann ann ann busy ann ann");

    mailer.clear();
    assertThat(run(items)).isEqualTo(completed(0));
    assertThat(mails()).containsExactly(items);
  }

  @ForkedTest
  void aRestartAfterHalfAScanNeitherRepeatsNorLosesAnEqualItem() {
    AtomicInteger failures = new AtomicInteger(2);
    writer =
        item -> {
          send(id, item);
          // First the chunk is scanned, and then the scan fails for good.
          if (item.equals("bob") && failures.getAndDecrement() > 0) {
            throw failures.get() == 1 ? new BadAddress() : new IllegalStateException("no disk");
          }
        };

    assertThat(run("ann", "bob", "ann").status()).isEqualTo("FAILED");
    assertThat(run("ann", "bob", "ann").status()).isEqualTo("COMPLETED");

    assertThat(mails()).containsExactly("ann", "bob", "ann");
  }

  @ForkedTest
  void aFailedStepThatMadeNoWriteKeepsItsContext() {
    writer =
        item -> {
          throw new IllegalStateException("no disk");
        };

    assertThat(run("ann")).isEqualTo(new Result("FAILED", 0, false));
  }

  @ForkedTest(bothWays = true)
  void aStepOnSeveralThreadsWritesEachItemOnce() {
    threads = 3;
    chunkSize = 3;
    processor =
        item -> {
          send(id, "seen " + item);
          return item.startsWith("bad") ? "-" : item;
        };
    String[] items = {"a", "b", "bad", "c", "d", "e", "f", "g", "h"};

    assertThat(run(items)).isEqualTo(completed(1));
    assertThat(mails().size()).matches(sent -> Fork.guarded() ? sent == 17 : sent > 17);
    assertThat(Set.copyOf(mails())).hasSize(17);
  }

  @ForkedTest(bothWays = true)
  void equalItemsOnSeveralThreadsAllWrite() {
    threads = 3;
    chunkSize = 3;
    isInDatabaseTransaction = true;
    processor =
        item -> {
          send(id, item);
          return null;
        };

    assertThat(run("ann ".repeat(12).split(" "))).isEqualTo(completed(0));
    assertThat(mails()).hasSize(12);
  }

  @Tag("slow")
  @ForkedTest(settings = "message-requests=false")
  void chunkRequestsCanBeTurnedOff() {
    assertThat(run("ann", "-")).isEqualTo(completed(1));
    assertThat(mails()).containsExactly("ann", "ann");
  }

  static Result completed(long skips) {
    return new Result("COMPLETED", skips, false);
  }

  List<String> rows() {
    return Database.SQL.queryForList(
        "select name from invoices where test = ? order by name", String.class, id);
  }

  List<String> mails() {
    return mailer.requests().stream().map(Received::body).toList();
  }

  void assertMails(String guarded, String bare) {
    assertThat(String.join(" ", mails())).isEqualTo(Fork.guarded() ? guarded : bare);
  }

  @Override
  public void close() {
    mailer.close();
  }
}
