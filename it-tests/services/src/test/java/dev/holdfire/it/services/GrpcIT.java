package dev.holdfire.it.services;

import static dev.holdfire.it.services.GrpcPeer.CREATE;
import static dev.holdfire.it.services.GrpcPeer.HEDGES;
import static dev.holdfire.it.services.GrpcPeer.RETRIES;
import static dev.holdfire.it.services.GrpcPeer.call;
import static dev.holdfire.it.services.GrpcPeer.method;
import static dev.holdfire.it.services.Tools.failedWrite;
import static dev.holdfire.it.services.Tools.ignoringErrors;
import static dev.holdfire.it.services.Tools.isHeldAfterFailing;
import static dev.holdfire.it.services.Tools.isInDoubtAfterSwallowing;
import static dev.holdfire.it.services.Tools.onceInsteadOf;
import static dev.holdfire.it.services.Tools.retryingThrice;
import static dev.holdfire.it.services.Tools.write;
import static io.grpc.Metadata.ASCII_STRING_MARSHALLER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.services.GrpcPeer.Answer;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ClientStreamTracer;
import io.grpc.ConnectivityState;
import io.grpc.EquivalentAddressGroup;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import io.grpc.NameResolverRegistry;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

/** gRPC's retry and hedging policies, over Netty to a loopback server. */
class GrpcIT implements AutoCloseable {
  private static final Answer UNAVAILABLE = Answer.of(Status.UNAVAILABLE.withDescription("down"));
  private static final Metadata.Key<String> KEY = key("idempotency-key");

  private GrpcPeer server;

  /** Not in the constructor, which also runs in the build's JVM. */
  private ManagedChannel start(Map<String, ?> config) throws IOException {
    server = new GrpcPeer();
    return server.channel(config);
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }

  @ForkedTest(bothWays = true)
  void aRetryPolicySendsAWriteOnceFromEveryStub() throws IOException {
    Channel channel = start(RETRIES);
    server.always(UNAVAILABLE);
    List<Callable<?>> stubs =
        List.of(
            () -> call(channel, CREATE),
            () -> future(channel, CallOptions.DEFAULT).get(),
            () -> streamed(channel).get());

    for (Callable<?> stub : stubs) {
      assertThat(failedWrite(stub)).hasMessage("UNAVAILABLE: down");
      assertThat(server.takeCount()).isEqualTo(onceInsteadOf(4));
    }
  }

  @ForkedTest(bothWays = true)
  void aServersPushbackDoesNotRepeatAWrite() throws IOException {
    Channel channel = start(RETRIES);
    server.always(
        call -> {
          Metadata trailers = new Metadata();
          trailers.put(key("grpc-retry-pushback-ms"), "0");
          call.close(Status.UNKNOWN, trailers);
        });

    failedWrite(() -> call(channel, CREATE));
    assertThat(server.takeCount()).isEqualTo(onceInsteadOf(4));
  }

  @ForkedTest(bothWays = true)
  void aBrokenConnectionDoesNotRepeatAWrite() throws IOException {
    start(RETRIES);
    try (DroppingProxy proxy = new DroppingProxy(server.port())) {
      Channel channel = server.channel(proxy.port(), RETRIES);
      for (Answer breaking : List.<Answer>of(call -> proxy.cut(), call -> proxy.reset())) {
        server.next(breaking);
        Throwable error = catchThrowable(() -> write(() -> call(channel, CREATE)));

        assertThat(error != null).isEqualTo(Fork.guarded());
        assertThat(server.takeCount()).isEqualTo(onceInsteadOf(2));
      }
    }
  }

  @ForkedTest(bothWays = true)
  void aWriteIsNotHedged() throws Exception {
    Channel channel = start(HEDGES);
    server.always(Answer.SILENCE);
    server.next(
        first -> {
          Waits.until(() -> server.requests.size() == 3 || Fork.log().contains("createHedged"));
          Answer.OK.accept(first);
        });
    assertThat(createHedged(channel)).isEqualTo("done");
    assertThat(server.takeCount()).isEqualTo(onceInsteadOf(3));

    server.always(UNAVAILABLE);
    assertThat(failedWrite(() -> call(channel, CREATE))).hasMessage("UNAVAILABLE: down");
    assertThat(server.takeCount()).isEqualTo(onceInsteadOf(3));

    failedWrite(() -> call(channel, method("GetTicket")));
    assertThat(server.takeCount()).as("a read").isEqualTo(3);
  }

  @ForkedTest(bothWays = true)
  void aCallThatWaitsForItsAddressIsStillTheTools() throws Exception {
    start(RETRIES);
    server.always(UNAVAILABLE);
    LateResolver resolver = new LateResolver();
    NameResolverRegistry.getDefaultRegistry().register(resolver);
    Channel channel = server.channel(NettyChannelBuilder.forTarget("late:///desk"), RETRIES);
    Future<String> tools = write(() -> future(channel, CallOptions.DEFAULT));
    Future<String> outsiders = future(channel, CallOptions.DEFAULT);
    resolver.resolveTo(server.port());
    NameResolverRegistry.getDefaultRegistry().deregister(resolver);

    assertThat(catchThrowable(tools::get)).hasMessageContaining("down");
    assertThat(catchThrowable(outsiders::get)).hasMessageContaining("down");
    assertThat(server.takeCount()).isEqualTo(onceInsteadOf(4) + 4);
  }

  @ForkedTest(bothWays = true)
  void aCallFromTheCallbackOfAnotherIsStillTheTools() throws IOException {
    Channel channel = start(RETRIES);
    call(channel, CREATE);
    CountDownLatch isChained = new CountDownLatch(1);
    server.next(
        call -> {
          Waits.await(isChained);
          Answer.OK.accept(call);
        });
    server.always(UNAVAILABLE);
    failedWrite(
        () -> {
          ListenableFuture<String> second =
              Futures.transformAsync(
                  future(channel, CallOptions.DEFAULT),
                  first -> future(channel, CallOptions.DEFAULT),
                  Runnable::run);
          isChained.countDown();
          return second.get();
        });

    assertThat(server.takeCount()).isEqualTo(2 + onceInsteadOf(4));
  }

  @ForkedTest
  void onlyARefusalThatComesFirstProvesThatNothingChanged() throws IOException {
    Channel channel = start(Map.of());
    Metadata key = new Metadata();
    key.put(KEY, "own");
    Channel keyed =
        ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(key));

    for (Status refusal :
        List.of(Status.INVALID_ARGUMENT, Status.RESOURCE_EXHAUSTED, Status.ABORTED)) {
      server.always(Answer.of(refusal));
      assertThat(isHeldAfterFailing(() -> call(channel, CREATE))).as("%s", refusal).isFalse();
      assertThat(isHeldAfterFailing(() -> call(keyed, CREATE)))
          .as("%s with a key", refusal)
          .isEqualTo(refusal.equals(Status.ABORTED));
      server.always(
          call -> {
            call.sendHeaders(new Metadata());
            call.close(refusal, new Metadata());
          });
      assertThat(isHeldAfterFailing(() -> call(channel, CREATE))).as("late %s", refusal).isTrue();
    }
    try (ClosedPort closed = new ClosedPort()) {
      Channel unheard = server.channel(closed.port(), Map.of());
      assertThat(isHeldAfterFailing(() -> call(unheard, CREATE))).isFalse();
    }
  }

  @ForkedTest
  void readsKeepTheirRetries() throws IOException {
    Channel channel = start(RETRIES);
    server.always(UNAVAILABLE);
    List<MethodDescriptor<String, String>> reads =
        List.of(
            method("GetTicket"),
            method("Estimate").toBuilder().setSafe(true).build(),
            method("google.cloud.aiplatform.v1.PredictionService/GenerateContent"));
    for (MethodDescriptor<String, String> read : reads) {
      assertThat(isInDoubtAfterSwallowing(() -> call(channel, read))).isFalse();
      assertThat(server.takeCount()).as(read.getFullMethodName()).isEqualTo(4);
    }

    failedWrite(() -> Tools.readOnly(() -> call(channel, CREATE)));
    assertThat(server.takeCount()).as("a nested read-only tool").isEqualTo(4);
    failedWrite(() -> call(channel, method("GetOrCreateTicket")));
    assertThat(server.takeCount()).isEqualTo(1);
  }

  @ForkedTest(settings = Tools.READ_ONLY_URLS)
  @Tag("slow")
  void aListedMethodIsARead() throws IOException {
    Channel channel = start(RETRIES);
    server.always(UNAVAILABLE);

    failedWrite(() -> call(channel, method("listed/Quote")));
    assertThat(server.takeCount()).isEqualTo(4);
  }

  @ForkedTest
  void throttlingAndChallengesKeepTheirRetriesAndHedges() throws IOException {
    start(RETRIES);
    for (Map<String, ?> config : List.of(RETRIES, HEDGES)) {
      Channel channel = server.channel(config);
      server.next(Answer.of(Status.RESOURCE_EXHAUSTED), Answer.of(Status.UNAUTHENTICATED));

      assertThat(write(() -> call(channel, CREATE))).isEqualTo("done");
      assertThat(server.takeCount()).isEqualTo(3);
    }
  }

  @ForkedTest
  void aProxysRefusalIsRetriedUnlessItMayHavePassedTheWriteOn() throws IOException {
    start(RETRIES);
    assertThat(streamsWhenAnswered(Http2Refuser.REFUSED_STREAM)).isEqualTo(5);
    assertThat(streamsWhenAnswered(Http2Refuser.Frame.status(429))).isEqualTo(4);
    assertThat(streamsWhenAnswered(Http2Refuser.Frame.status(503))).isEqualTo(1);
    assertThat(streamsWhenAnswered(Http2Refuser.ENHANCE_YOUR_CALM)).isEqualTo(1);
  }

  @ForkedTest
  void failuresToConnectKeepTheirRetriesAndHedges() throws IOException {
    start(RETRIES);
    try (ClosedPort closed = new ClosedPort()) {
      for (Map<String, ?> config : List.of(RETRIES, HEDGES)) {
        Channel channel = server.channel(closed.port(), config);
        AtomicInteger streams = new AtomicInteger();

        assertThat(isInDoubtAfterSwallowing(() -> future(channel, counting(streams)).get()))
            .isFalse();
        assertThat(streams).hasValue(config.equals(RETRIES) ? 4 : 3);
      }
    }
  }

  @ForkedTest
  void aWriteAfterAnIdleCloseSucceedsOnce() throws IOException {
    start(RETRIES);
    try (DroppingProxy proxy = new DroppingProxy(server.port())) {
      ManagedChannel channel = server.channel(proxy.port(), RETRIES);
      call(channel, CREATE);
      proxy.cut();
      Waits.until(() -> channel.getState(false) != ConnectivityState.READY);

      assertThat(write(() -> call(channel, CREATE))).isEqualTo("done");
      assertThat(server.takeCount()).isEqualTo(2);
    }
  }

  @ForkedTest
  void stopsLeaveTheChannelsRetryThrottleAlone() throws IOException {
    Map<String, Object> throttled = new HashMap<>(RETRIES);
    throttled.put("retryThrottling", Map.of("maxTokens", 10.0, "tokenRatio", 0.1));
    Channel channel = start(throttled);
    server.always(UNAVAILABLE);
    for (int i = 0; i < 10; i++) {
      failedWrite(() -> call(channel, CREATE));
    }
    ignoringErrors(() -> call(channel, CREATE));

    assertThat(server.takeCount()).isEqualTo(10 + 4);
  }

  @ForkedTest
  void aWriteWithAKeyKeepsItsRetries() throws IOException {
    Channel plain = start(RETRIES);
    Metadata own = new Metadata();
    own.put(KEY, "mine");
    Channel keyed =
        ClientInterceptors.intercept(plain, MetadataUtils.newAttachHeadersInterceptor(own));
    server.always(UNAVAILABLE);
    failedWrite(() -> call(keyed, CREATE));
    assertThat(server.takeCount()).isEqualTo(4);

    String key = "schlüssel\n" + Fork.unique();
    for (int attempt = 1; attempt <= 2; attempt++) {
      ignoringErrors(() -> Tools.idempotent(key, () -> call(plain, CREATE)));
    }
    assertThat(server.requests.stream().map(headers -> headers.get(KEY)).distinct())
        .singleElement()
        .matches(derived -> derived.matches("[0-9a-f]{64}"));
    for (String name : List.of("holdfire-key", "holdfire-invocation-id")) {
      Metadata.Key<String> header = Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
      assertThat(server.requests.stream().map(headers -> headers.get(header)).distinct())
          .singleElement()
          .isNotNull();
    }
    assertThat(server.takeCount()).isEqualTo(8);
  }

  @ForkedTest
  void aSwallowedLossIsInDoubtWithoutAnyPolicy() throws IOException {
    start(RETRIES);
    Channel channel =
        server.channel(
            NettyChannelBuilder.forAddress(GrpcPeer.address(server.port())).disableRetry(),
            Map.of());
    server.next(UNAVAILABLE, Answer.of(Status.INVALID_ARGUMENT), Answer.SILENCE, Answer.SILENCE);
    assertThat(isInDoubtAfterSwallowing(() -> call(channel, CREATE))).as("unavailable").isTrue();
    assertThat(isInDoubtAfterSwallowing(() -> call(channel, CREATE))).as("invalid").isFalse();

    Callable<?> timingOut =
        () -> future(channel, CallOptions.DEFAULT.withDeadlineAfter(500, MILLISECONDS)).get();
    assertThat(isInDoubtAfterSwallowing(timingOut)).as("timed out").isTrue();

    Callable<?> cancelling =
        () -> {
          server.takeCount();
          Future<String> answer = future(channel, CallOptions.DEFAULT);
          Waits.until(() -> !server.requests.isEmpty());
          answer.cancel(true);
          return answer.get();
        };
    assertThat(isInDoubtAfterSwallowing(cancelling)).as("cancelled").isTrue();
  }

  @ForkedTest(bothWays = true)
  void aRetryInTheBodyGoesOnAroundAReadAndStopsAroundAWrite() throws IOException {
    Channel channel = start(Map.of());
    server.always(UNAVAILABLE);

    failedWrite(() -> retryingThrice(() -> call(channel, method("ListTickets"))));
    assertThat(server.takeCount()).isEqualTo(3);
    failedWrite(() -> retryingThrice(() -> call(channel, CREATE)));
    assertThat(server.takeCount()).isEqualTo(onceInsteadOf(3));
  }

  /** A tool of its own, so that other tests do not use up its lines in the log. */
  @Mutating
  private static String createHedged(@Incidental Channel channel) {
    return call(channel, CREATE);
  }

  private int streamsWhenAnswered(Http2Refuser.Frame frame) throws IOException {
    try (Http2Refuser proxy = new Http2Refuser(frame)) {
      Channel channel = server.channel(proxy.port(), RETRIES);
      failedWrite(() -> call(channel, CREATE));
      return proxy.streams.get();
    }
  }

  private static ListenableFuture<String> future(Channel channel, CallOptions options) {
    return ClientCalls.futureUnaryCall(channel.newCall(CREATE, options), "ticket");
  }

  private static Future<String> streamed(Channel channel) {
    MethodDescriptor<String, String> streaming =
        CREATE.toBuilder().setType(MethodDescriptor.MethodType.BIDI_STREAMING).build();
    CompletableFuture<String> answer = new CompletableFuture<>();
    StreamObserver<String> requests =
        ClientCalls.asyncBidiStreamingCall(
            channel.newCall(streaming, CallOptions.DEFAULT),
            new StreamObserver<>() {
              @Override
              public void onNext(String value) {
                answer.complete(value);
              }

              @Override
              public void onError(Throwable error) {
                answer.completeExceptionally(error);
              }

              @Override
              public void onCompleted() {}
            });
    requests.onNext("ticket");
    requests.onCompleted();
    return answer;
  }

  private static CallOptions counting(AtomicInteger streams) {
    return CallOptions.DEFAULT.withStreamTracerFactory(
        new ClientStreamTracer.Factory() {
          @Override
          public ClientStreamTracer newClientStreamTracer(
              ClientStreamTracer.StreamInfo info, Metadata headers) {
            streams.incrementAndGet();
            return new ClientStreamTracer() {};
          }
        });
  }

  private static Metadata.Key<String> key(String name) {
    return Metadata.Key.of(name, ASCII_STRING_MARSHALLER);
  }

  /** Knows no address until the test gives it one. */
  private static final class LateResolver extends NameResolverProvider {
    private final CompletableFuture<NameResolver.Listener2> listener = new CompletableFuture<>();
    private volatile NameResolver.Args arguments;

    void resolveTo(int port) {
      var address = new EquivalentAddressGroup(GrpcPeer.address(port));
      NameResolver.Listener2 waiting = listener.join();
      arguments
          .getSynchronizationContext()
          .execute(
              () ->
                  waiting.onResult(
                      NameResolver.ResolutionResult.newBuilder()
                          .setAddresses(List.of(address))
                          .build()));
    }

    @Override
    public NameResolver newNameResolver(URI target, NameResolver.Args given) {
      arguments = given;
      return new NameResolver() {
        @Override
        public String getServiceAuthority() {
          return "desk";
        }

        @Override
        public void start(Listener2 waiting) {
          listener.complete(waiting);
        }

        @Override
        public void shutdown() {}
      };
    }

    @Override
    public String getDefaultScheme() {
      return "late";
    }

    @Override
    protected boolean isAvailable() {
      return true;
    }

    @Override
    protected int priority() {
      return 0;
    }
  }
}
