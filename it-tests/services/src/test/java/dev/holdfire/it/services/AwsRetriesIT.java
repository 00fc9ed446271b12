package dev.holdfire.it.services;

import static dev.holdfire.it.services.AwsPeer.OK;
import static dev.holdfire.it.services.AwsPeer.error;
import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.ignoringErrors;
import static dev.holdfire.it.services.Tools.isInDoubtAfterSwallowing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static dev.holdfire.it.services.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.services.AwsPeer.Table;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.retry.RetryPolicy;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageRequest;

/** The SDK's retry stage, in each mode and over each HTTP client. */
@SuppressWarnings("deprecation") // Applications still use RetryPolicy.
class AwsRetriesIT implements AutoCloseable {
  private static final Reply FAILURE = error(500, "InternalFailure");

  private final AwsPeer aws = new AwsPeer();
  private final TimeoutTimer timer = new TimeoutTimer(aws.server);
  private final SendMessageRequest message =
      SendMessageRequest.builder().queueUrl(aws.server.url("/1/q")).messageBody("hi").build();

  @Override
  public void close() throws Exception {
    timer.shutdownNow();
    aws.close();
  }

  @ForkedTest(bothWays = true)
  void aWriteGoesOutOnceWhateverBecomesOfItsAnswer() {
    List<Reply> faults =
        List.of(Reply.DROP, Reply.RESET, Reply.CUT_BODY, FAILURE, error(503, "Unavailable"));
    for (Table table : aws.tables()) {
      for (Reply fault : faults) {
        aws.server.next(fault);
        aws.server.always(OK);
        Throwable error = catchThrowable(() -> write(table.put()));

        String what = table.transport() + " " + fault;
        assertThat(aws.takeCount()).as(what).isEqualTo(onceInsteadOf(2));
        assertThat(error != null).as(what).isEqualTo(Fork.guarded());
      }
    }
  }

  @ForkedTest(bothWays = true)
  void aTimedOutAttemptIsNotRepeated() {
    List<Callable<?>> senders =
        senders(
            options -> AwsPeer.quick(timed(options).apiCallAttemptTimeout(TimeoutTimer.TIMEOUT)));
    // Left alone, the async client now and then loses a retry after a timeout before it is sent.
    for (Callable<?> send : Fork.guarded() ? senders : senders.subList(0, 1)) {
      timer.timesOutTheNextRequest();
      aws.server.always(FAILURE);
      failedWrite(send);

      assertThat(aws.takeCount()).isEqualTo(onceInsteadOf(3));
    }
  }

  @ForkedTest(bothWays = true)
  void everyRetryModeIsStopped() {
    for (String mode : List.of("legacy", "standard", "adaptive")) {
      for (Callable<?> send : sendersIn(mode)) {
        aws.server.always(FAILURE);
        failedWrite(send);

        assertThat(aws.takeCount()).as(mode).isEqualTo(onceInsteadOf(3));
      }
    }
  }

  @ForkedTest(bothWays = true)
  void aPolicyWithItsOwnConditionsIsStopped() {
    RetryPolicy always =
        AwsPeer.quickPolicy()
            .retryCondition(any -> true)
            .retryCapacityCondition(any -> true)
            .build();
    for (Callable<?> send : senders(options -> options.retryPolicy(always))) {
      aws.server.always(error(501, "NotImplemented"));
      failedWrite(send);

      assertThat(aws.takeCount()).isEqualTo(onceInsteadOf(3));
    }
  }

  @ForkedTest
  void theErrorIsThatOfAClientWhichDoesNotRetry() {
    List<Callable<?>> retrying = senders(options -> {});
    List<Callable<?>> notRetrying = senders(options -> options.retryPolicy(RetryPolicy.none()));
    for (int form = 0; form < retrying.size(); form++) {
      Callable<?> once = notRetrying.get(form);
      aws.server.always(FAILURE);

      assertThat(failedWrite(retrying.get(form)))
          .hasNoSuppressedExceptions()
          .hasToString(catchThrowable(() -> Tools.call(once)).toString());
    }
  }

  @ForkedTest
  @Tag("slow")
  void stopsSpendNoneOfTheQuotaThatOtherCallersNeed() {
    for (Callable<?> send : List.of(sendersIn("standard").get(0), senders(AwsPeer::quick).get(0))) {
      aws.server.always(FAILURE);
      int enoughToSpendItAll = 101;
      for (int i = 0; i < enoughToSpendItAll; i++) {
        failedWrite(send);
      }
      ignoringErrors(send);

      assertThat(aws.takeCount()).isEqualTo(enoughToSpendItAll + 3);
    }
  }

  @ForkedTest
  void anotherCallerKeepsItsRetriesWhileAToolIsAtWork() {
    for (Table table : aws.tables()) {
      CountDownLatch outsiderIsDone = new CountDownLatch(1);
      aws.server.next(Reply.after(outsiderIsDone, FAILURE));
      aws.server.always(FAILURE);
      CompletableFuture<?> tool = CompletableFuture.supplyAsync(() -> failedWrite(table.put()));
      Waits.until(() -> aws.server.count() == 1);
      ignoringErrors(table.put());
      outsiderIsDone.countDown();
      tool.join();

      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(1 + 3);
    }
  }

  @ForkedTest
  void aReadKeepsItsRetriesAndLeavesNoDoubt() {
    for (Table table : aws.tables()) {
      aws.server.next(Reply.DROP, FAILURE, OK);
      write(table.get());
      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(3);

      aws.server.always(Reply.DROP);
      assertThat(isInDoubtAfterSwallowing(table.get())).as(table.transport()).isFalse();
      aws.takeCount();

      aws.server.next(FAILURE, OK);
      write(() -> Tools.readOnly(table.put()));
      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(2);
    }
  }

  @ForkedTest
  void throttlingAndASkewedClockKeepTheirRetries() {
    List<Reply> refusals =
        List.of(
            error(429, "TooManyRequests"),
            error(400, "ProvisionedThroughputExceededException"),
            error(503, "SlowDown"),
            error(403, "RequestTimeTooSkewed"));
    for (Table table : aws.tables()) {
      for (Reply refusal : refusals) {
        aws.server.next(refusal, OK);
        write(table.put());

        assertThat(aws.takeCount()).as(table.transport() + " " + refusal).isEqualTo(2);
      }
      aws.server.next(refusals.get(0), FAILURE);
      failedWrite(table.put());
      assertThat(aws.takeCount()).as("throttled, then in doubt").isEqualTo(2);
    }
  }

  @ForkedTest
  void aFailureToConnectKeepsItsRetries() throws Exception {
    AtomicInteger attempts = new AtomicInteger();
    ExecutionInterceptor counter =
        new ExecutionInterceptor() {
          @Override
          public void beforeTransmission(Context.BeforeTransmission c, ExecutionAttributes a) {
            attempts.incrementAndGet();
          }
        };
    try (ClosedPort closed = new ClosedPort()) {
      for (Table table :
          aws.tables(closed.port(), o -> AwsPeer.quick(o.addExecutionInterceptor(counter)))) {
        assertThat(isInDoubtAfterSwallowing(table.put())).as(table.transport()).isFalse();
        assertThat(attempts.getAndSet(0)).as(table.transport()).isEqualTo(3);
      }
    }
  }

  @ForkedTest
  @Tag("slow")
  void aWriteThatGotNoConnectionOrNoCredentialsIsNotInDoubt() {
    aws.server.always(Reply.SILENCE);
    aws.netty.maxConcurrency(1).connectionAcquisitionTimeout(Duration.ofSeconds(1));
    SqsAsyncClient sqs =
        aws.client(
            SqsAsyncClient.builder(), aws.server.port(), o -> o.retryPolicy(RetryPolicy.none()));
    CompletableFuture<?> holdingTheConnection = sqs.listQueues();
    Waits.until(() -> aws.server.count() == 1);
    assertThat(isInDoubtAfterSwallowing(() -> sqs.sendMessage(message).get())).isFalse();

    AwsCredentialsProvider failing =
        () -> {
          throw SdkClientException.create("No credentials");
        };
    SendMessageRequest unsigned =
        message.toBuilder().overrideConfiguration(o -> o.credentialsProvider(failing)).build();
    assertThat(isInDoubtAfterSwallowing(() -> sqs.sendMessage(unsigned).get())).isFalse();
    assertThat(holdingTheConnection).isNotDone();
    assertThat(aws.takeCount()).isEqualTo(1);
  }

  @ForkedTest
  void aWriteAfterAnIdleCloseSucceedsOnce() throws Exception {
    for (Table table : aws.tables()) {
      aws.server.always(OK);
      table.get().call();
      aws.server.closeIdleConnections();
      Throwable error = catchThrowable(() -> write(table.put()));

      assertThat(error).as(table.transport()).isNull();
      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(2);
    }
  }

  @ForkedTest
  void aSwallowedLossIsInDoubtAndARejectionIsNot() {
    for (Table table : aws.tables()) {
      aws.server.next(Reply.DROP, FAILURE, error(400, "ConditionalCheckFailedException"));
      assertThat(isInDoubtAfterSwallowing(table.put())).as(table.transport()).isTrue();
      assertThat(isInDoubtAfterSwallowing(table.put())).as(table.transport()).isTrue();
      assertThat(isInDoubtAfterSwallowing(table.put())).as(table.transport()).isFalse();
    }
    for (Callable<?> send :
        senders(options -> timed(options).apiCallTimeout(TimeoutTimer.TIMEOUT))) {
      timer.timesOutTheNextRequest();
      assertThat(isInDoubtAfterSwallowing(send)).as("the whole call's timeout").isTrue();
    }
  }

  @ForkedTest
  void aRequestInTheNextStageOfAReadIsNoRead() {
    SqsAsyncClient sqs = aws.client(SqsAsyncClient.builder());
    aws.server.always(FAILURE);
    failedWrite(
        () ->
            sqs.listQueues()
                .handle((queues, e) -> e)
                .thenCompose(e -> sqs.sendMessage(message))
                .get());

    assertThat(aws.takeCount()).isEqualTo(3 + 1);
  }

  @ForkedTest(bothWays = true)
  void aRetryInTheBodyGoesOnAroundAReadAndStopsAroundAWrite() {
    for (Table table : aws.tables()) {
      aws.server.always(FAILURE);
      failedWrite(() -> retryingThrice(() -> Tools.call(table.get())));
      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(9);

      aws.server.always(FAILURE);
      failedWrite(() -> retryingThrice(() -> Tools.call(table.put())));
      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(onceInsteadOf(9));

      aws.server.always(error(429, "TooManyRequests"));
      failedWrite(() -> retryingThrice(() -> Tools.call(table.put())));
      assertThat(aws.takeCount()).as(table.transport()).isEqualTo(9);
    }
  }

  private ClientOverrideConfiguration.Builder timed(ClientOverrideConfiguration.Builder options) {
    return options.scheduledExecutorService(timer);
  }

  private List<Callable<?>> sendersIn(String mode) {
    System.setProperty("aws.retryMode", mode);
    try {
      return senders(options -> {});
    } finally {
      System.clearProperty("aws.retryMode");
    }
  }

  /** Blocking, then asynchronous. */
  private List<Callable<?>> senders(Consumer<ClientOverrideConfiguration.Builder> options) {
    SqsClient sync = aws.client(SqsClient.builder(), aws.server.port(), options);
    SqsAsyncClient async = aws.client(SqsAsyncClient.builder(), aws.server.port(), options);
    return List.of(() -> sync.sendMessage(message), () -> async.sendMessage(message).get());
  }
}
