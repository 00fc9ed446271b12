package dev.holdfire.it.retry;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.retry.Cases.eachLibrary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.VersionConflictException;
import dev.holdfire.it.harness.ForkedTest;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A retry library that a tool uses in its own body. */
class RetryInsideToolIT {
  @ForkedTest(bothWays = true)
  void aLostAnswerIsNotSentAgainAndRetriesAfterTheToolAreFree() {
    eachLibrary(
        (library, shop) -> {
          shop.orders.losingEveryAnswer();

          var failure = failInsideWrite(library, shop, () -> shop.orders.send("no tool"));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          assertThat(failure.error()).isInstanceOf(UncheckedIOException.class);
          assertThat(library.fail(3, Shop::failLater).attempts()).isEqualTo(3);
        });
  }

  @ForkedTest(bothWays = true)
  void aFailureInANestedReadIsRetried() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(2);
          Supplier<String> checkThenSend =
              () -> shop.lookUp(shop.item) + shop.orders.send("no tool");

          assertThat(shop.write(shop.item, () -> library.retry(3, checkThenSend)))
              .isEqualTo("#3#1");
        });
  }

  @ForkedTest(bothWays = true)
  void aNestedReadKeepsTheRetriesInItsOwnBody() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingAnswers(2);
          Supplier<String> query = () -> library.retry(3, () -> shop.stock.send("no tool"));

          assertThat(shop.write(shop.item, () -> shop.read(shop.item, query))).isEqualTo("#3");
        });
  }

  @ForkedTest(bothWays = true)
  void anEarlierFailedReadDoesNotExcuseALostAnswer() {
    eachLibrary(
        (library, shop) -> {
          shop.stock.losingEveryAnswer();
          shop.orders.losingEveryAnswer();

          failInsideWrite(
              library,
              shop,
              () -> catchThrowable(() -> shop.lookUp(shop.item)) + shop.orders.send("no tool"));

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void aFailureBeforeAnythingWasSentIsRetried() {
    for (RuntimeException neverSent : neverSent()) {
      eachLibrary(
          (library, shop) -> {
            var failure =
                failInsideWrite(
                    library,
                    shop,
                    () -> {
                      throw neverSent;
                    });

            assertThat(failure.attempts()).as("attempts after %s", neverSent).isEqualTo(3);
          });
    }
  }

  @ForkedTest(bothWays = true)
  void suchAFailureDoesNotExcuseANestedWriteBeforeIt() {
    for (RuntimeException neverSent : neverSent()) {
      eachLibrary(
          (library, shop) -> {
            failInsideWrite(
                library,
                shop,
                () -> {
                  shop.orderAnew();
                  throw neverSent;
                });

            assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
          });
    }
  }

  @ForkedTest(bothWays = true)
  void aTimeoutAfterARefusedAddressIsStillALostAnswer() {
    eachLibrary(
        (library, shop) -> {
          SocketTimeoutException timeout = new SocketTimeoutException("second address");
          timeout.addSuppressed(new ConnectException("first address"));

          var failure =
              failInsideWrite(
                  library,
                  shop,
                  () -> {
                    throw new UncheckedIOException(timeout);
                  });

          assertThat(failure.attempts()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @ForkedTest(bothWays = true)
  void anIdempotentWriteKeepsTheRetriesInItsBody() {
    eachLibrary(
        (library, shop) -> {
          shop.payments.losingAnswers(2);

          assertThat(
                  transfer(shop.item, () -> library.retry(3, () -> shop.payments.send("no tool"))))
              .isEqualTo("#3");
        });
  }

  @ForkedTest(bothWays = true)
  void aVersionConflictIsNotRetried() {
    eachLibrary(
        (library, shop) -> {
          failInsideWrite(
              library,
              shop,
              () -> {
                throw new VersionConflictException(shop.orders.send("stale"), null);
              });

          assertThat(shop.orders.count()).isEqualTo(guarded() ? 1 : 3);
        });
  }

  @Mutating(idempotent = true)
  String transfer(String item, @Incidental Supplier<String> body) {
    return body.get();
  }

  private static List<RuntimeException> neverSent() {
    return List.of(
        new NotAppliedException("busy"),
        new UncheckedIOException(new ConnectException("refused")),
        new IllegalStateException(
            new UncheckedIOException(new UnknownHostException("no such host"))));
  }

  private static Library.Failure failInsideWrite(Library library, Shop shop, Supplier<?> work) {
    AtomicReference<Library.Failure> failure = new AtomicReference<>();
    shop.write(
        shop.item,
        () -> {
          failure.set(library.fail(3, work));
          return "gave up";
        });
    return failure.get();
  }
}
