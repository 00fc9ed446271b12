package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.Outcome;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;

/** What holds under every broker. A listener that throws gets its message again. */
abstract class ListenerCases extends MailCase {
  final AtomicInteger refusedConnections = new AtomicInteger();

  abstract void listen(String queue, Consumer<String> listener);

  abstract void send(String queue, String body);

  @Mutating
  String slowEmail(String test, @Incidental Runnable delay) {
    delay.run();
    return mail.send(test);
  }

  @Mutating
  void callClosedService(String test) {
    refusedConnections.incrementAndGet();
    throw new NotAppliedException("the service is closed");
  }

  @ForkedTest(bothWays = true)
  void aRedeliveryIsReplayedAndAnEqualMessageWrites() {
    listen(id, this::sendEmailAndFailTwice);

    send(id, "ann");
    awaitResults(3);
    send(id, "ann");

    assertOneEmailForEach();
  }

  @ForkedTest(bothWays = true)
  void equalMessagesThatAreHandledSideBySideBothWrite() {
    AtomicReference<Thread> second = new AtomicReference<>();
    CountDownLatch firstIsWriting = new CountDownLatch(1);
    Runnable untilSecondWaitsOrEnds =
        () -> {
          firstIsWriting.countDown();
          Waits.until(() -> !results.isEmpty() || isPausedByAgent(second.get()));
        };
    listen(id + ".a", to -> results.add(slowEmail(id, untilSecondWaitsOrEnds)));
    send(id + ".a", "ann");
    Waits.await(firstIsWriting);

    listen(
        id + ".b",
        to -> {
          second.set(Thread.currentThread());
          try {
            results.add(slowEmail(id, () -> {}));
          } catch (RepeatBlockedException refusal) {
            results.add("refused");
          }
        });
    send(id + ".b", "ann");

    awaitResults(2);
    assertThat(results).containsExactlyInAnyOrder("#1", "#2");
  }

  @Tag("slow")
  @ForkedTest(settings = "message-requests=false")
  void messageRequestsCanBeTurnedOff() {
    listen(id, this::sendEmailAndFailTwice);

    send(id, "ann");

    awaitResults(3);
    assertThat(results).containsExactly("#1", "#2", "#3");
  }

  @ForkedTest(bothWays = true)
  void theRequestFollowsWorkToAnotherThread() {
    listen(id, to -> CompletableFuture.runAsync(() -> sendEmailAndFailTwice(to)).join());

    send(id, "ann");

    awaitResults(3);
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 1 : 3);
  }

  @ForkedTest(bothWays = true)
  void aMessageWhoseWriteIsInDoubtIsRefusedUntilTheVerdict() {
    mail.losingAnswers(1);
    List<Integer> mailsAtRefusal = new CopyOnWriteArrayList<>();
    listen(
        id,
        to -> {
          try {
            sendEmail(to);
          } catch (RepeatBlockedException refusal) {
            mailsAtRefusal.add(mail.count());
            Holdfire.explain(refusal)
                .forEach(write -> Holdfire.resolve(write.id(), Outcome.NOT_APPLIED));
            throw refusal;
          }
        });

    send(id, "ann");

    awaitResults(1);
    assertThat(mailsAtRefusal).isEqualTo(Fork.guarded() ? List.of(1) : List.of());
  }

  @ForkedTest
  void failuresOfOneMessageDoNotCountAgainstTheNext() {
    listen(
        id,
        body -> {
          try {
            callClosedService(id);
          } catch (RuntimeException error) {
            results.add(error.getClass().getSimpleName());
          }
        });

    for (int sent = 1; sent <= 5; sent++) {
      send(id, "ann");
      awaitResults(sent);
    }

    assertThat(refusedConnections).hasValue(5);
    assertThat(results).containsOnly("NotAppliedException");
  }
}
