package dev.holdfire.it.services;

import static dev.holdfire.it.services.GrpcPeer.CREATE;
import static dev.holdfire.it.services.GrpcPeer.call;
import static io.grpc.Metadata.ASCII_STRING_MARSHALLER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.holdfire.HoldfireException;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.services.GrpcPeer.Answer;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.InternalMetadata;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A gRPC service that knows nothing of keys, and whose method calls a write. */
class GrpcServedIT implements AutoCloseable {
  private static final String KEY = "idempotency-key";
  private static final Metadata.Key<String> REFUSAL =
      Metadata.Key.of("holdfire-refusal", ASCII_STRING_MARSHALLER);

  private final String title = UUID.randomUUID().toString();
  private final AtomicInteger tickets = new AtomicInteger();
  private final List<GrpcPeer> workers = new ArrayList<>();
  private volatile Callable<?> afterWriting = () -> null;

  @Mutating
  String createTicket(String title) {
    String ticket = "ticket " + tickets.incrementAndGet();
    Tools.call(afterWriting);
    return ticket;
  }

  private static Answer answering(Supplier<String> method) {
    return call -> {
      String result = method.get();
      call.sendHeaders(new Metadata());
      call.sendMessage(result);
      call.close(Status.OK, new Metadata());
    };
  }

  private Channel worker(Answer answer) {
    GrpcPeer worker = Tools.call(GrpcPeer::new);
    workers.add(worker);
    worker.always(answer);
    return worker.channel(Map.of());
  }

  private Channel worker() {
    return worker(answering(() -> createTicket(title)));
  }

  private Channel workerThatFailsAfterItsWrite() {
    return worker(
        call -> {
          createTicket(title);
          call.close(Status.UNAVAILABLE, new Metadata());
        });
  }

  private static Channel with(Channel channel, String... namesAndValues) {
    Metadata headers =
        InternalMetadata.newMetadata(
            Stream.of(namesAndValues)
                .map(text -> text.getBytes(ISO_8859_1))
                .toArray(byte[][]::new));
    return ClientInterceptors.intercept(
        channel, MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  private static String assertRefused(Channel channel, Status.Code code, String refusal) {
    StatusRuntimeException error =
        catchThrowableOfType(StatusRuntimeException.class, () -> call(channel, CREATE));
    assertThat(error.getStatus().getCode()).isEqualTo(code);
    assertThat(error.getTrailers().get(REFUSAL)).isEqualTo(refusal);
    return error.getStatus().getDescription();
  }

  @Override
  public void close() {
    workers.forEach(GrpcPeer::close);
  }

  @ForkedTest(bothWays = true)
  void aRepeatWithTheSameKeyGetsTheFirstResult() {
    Channel channel = worker();
    assertThat(call(with(channel, KEY, title), CREATE)).isEqualTo("ticket 1");
    assertThat(call(with(channel, KEY, title), CREATE))
        .isEqualTo("ticket " + Tools.onceInsteadOf(2));

    int before = tickets.get();
    call(with(channel, KEY, title + 2), CREATE);
    call(channel, CREATE);
    call(channel, CREATE);
    assertThat(tickets).hasValue(before + 3);
  }

  @ForkedTest(bothWays = true)
  void anIdempotentCallersRetryGetsTheFirstResultFromAnotherWorker() {
    assertThat(retryOnAFreshWorker()).isEqualTo("ticket " + Tools.onceInsteadOf(2));
  }

  private String retryOnAFreshWorker() {
    Channel first = workerThatFailsAfterItsWrite();
    Channel fresh = worker();
    Tools.ignoringErrors(() -> Tools.idempotent(title, () -> call(first, CREATE)));
    return Tools.idempotent(title, () -> call(fresh, CREATE));
  }

  public static void main(String[] arguments) {
    try (GrpcServedIT story = new GrpcServedIT()) {
      story.retryOnAFreshWorker();
    }
  }

  @Test
  void oneIdFindsTheSpansOfBothSides() throws IOException, InterruptedException {
    try (Collector collector = new Collector()) {
      collector.exporting(Jdk.current()).withAgent().run(GrpcServedIT.class).succeeded();

      List<Exported> spans = collector.spans();
      Object id = spans.get(0).id();
      assertThat(spans)
          .filteredOn(span -> id.equals(span.id()))
          .extracting(Exported::name)
          .containsExactly("execute_tool idempotent", "execute_tool idempotent");
      assertThat(spans)
          .filteredOn(span -> id.equals(span.holdfire("caller.invocation.id")))
          .extracting(Exported::name)
          .containsExactly("execute_tool createTicket", "execute_tool createTicket");
    }
  }

  @ForkedTest
  void workThatOutlivesItsCancelledCallIsFoundByTheRetry() {
    CountDownLatch finish = new CountDownLatch(1);
    afterWriting =
        () -> {
          finish.await();
          return null;
        };
    CompletableFuture<String> work = new CompletableFuture<>();
    Channel slow = worker(call -> new Thread(() -> work.complete(createTicket(title))).start());
    Future<String> first =
        ClientCalls.futureUnaryCall(
            with(slow, KEY, title).newCall(CREATE, CallOptions.DEFAULT), "");
    Waits.until(() -> tickets.get() == 1);
    first.cancel(true);

    Channel fresh = with(worker(), KEY, title);
    assertRefused(fresh, Status.Code.ABORTED, "running");
    // This tool turns the refusal into a result, which must not be replayed.
    Callable<Object> asking =
        () -> {
          try {
            return call(fresh, CREATE);
          } catch (StatusRuntimeException refused) {
            return "not yet";
          }
        };
    assertThat(Tools.idempotent(title, asking)).isEqualTo("not yet");
    finish.countDown();
    work.join();

    assertThat(Tools.idempotent(title, asking)).isEqualTo("ticket 1");
  }

  @ForkedTest
  void aResultGoesOnlyToTheSameCredentials() {
    Channel channel = worker();
    Channel ann = with(channel, KEY, title, "authorization", "ann");
    assertThat(call(ann, CREATE)).isEqualTo("ticket 1");

    assertRefused(
        with(channel, KEY, title, "authorization", "bob"), Status.Code.ALREADY_EXISTS, "applied");
    assertThat(call(ann, CREATE)).isEqualTo("ticket 1");
  }

  @ForkedTest
  void aRefusalIsMarkedWithoutAKeyAndUnderTheApplicationsOwnStatus() {
    afterWriting =
        () -> {
          throw new IOException("lost");
        };
    Tools.ignoringErrors(() -> createTicket(title));
    assertThat(assertRefused(worker(), Status.Code.ABORTED, "in_doubt"))
        .contains("may have happened");

    Channel handling =
        worker(
            call ->
                call.close(
                    Status.INVALID_ARGUMENT.withCause(
                        catchThrowableOfType(HoldfireException.class, () -> createTicket(title))),
                    new Metadata()));
    assertRefused(handling, Status.Code.INVALID_ARGUMENT, "in_doubt");
    assertThat(Tools.isHeldAfterFailing(() -> call(handling, CREATE))).isTrue();
    assertThat(tickets).hasValue(1);
  }

  @ForkedTest
  void aBadKeyIsAnInvalidArgumentIfTheCallWrites() {
    Channel channel = worker();
    Channel tooLong = with(channel, KEY, "k".repeat(256));
    Map.of(tooLong, "too long", with(channel, KEY, "a", KEY, "b"), "more than once")
        .forEach(
            (bad, cause) ->
                assertThat(assertRefused(bad, Status.Code.INVALID_ARGUMENT, "bad_key"))
                    .contains(cause));
    assertThat(tickets).hasValue(0);

    Channel reading = worker(answering(() -> "read"));
    assertThat(call(with(reading, KEY, "k".repeat(256)), CREATE)).isEqualTo("read");
  }
}
