package dev.holdfire.it.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.Collector;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.HandlerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A loopback gRPC server that has every method, counts messages and answers as it is told to. */
final class GrpcPeer implements AutoCloseable {
  static final MethodDescriptor<String, String> CREATE = method("CreateTicket");

  private static final List<String> RETRYABLE =
      List.of("UNAVAILABLE", "INTERNAL", "RESOURCE_EXHAUSTED", "UNAUTHENTICATED");

  static final Map<String, ?> RETRIES =
      config(
          "retryPolicy",
          Map.of(
              "maxAttempts",
              4.0,
              "initialBackoff",
              "0.001s",
              "maxBackoff",
              "0.001s",
              "backoffMultiplier",
              1.0,
              "retryableStatusCodes",
              RETRYABLE));

  static final Map<String, ?> HEDGES =
      config(
          "hedgingPolicy",
          Map.of("maxAttempts", 3.0, "hedgingDelay", "0s", "nonFatalStatusCodes", RETRYABLE));

  /** The headers of each request whose message has arrived. */
  final List<Metadata> requests = new CopyOnWriteArrayList<>();

  private final Queue<Answer> next = new ConcurrentLinkedQueue<>();
  private final List<ManagedChannel> channels = new CopyOnWriteArrayList<>();
  private volatile Answer always = Answer.OK;
  private final Server server;

  interface Answer extends Consumer<ServerCall<String, String>> {
    Answer SILENCE = call -> {};
    Answer OK =
        call -> {
          call.sendHeaders(new Metadata());
          call.sendMessage("done");
          call.close(Status.OK, new Metadata());
        };

    static Answer of(Status status) {
      return call -> call.close(status, new Metadata());
    }
  }

  GrpcPeer() throws IOException {
    HandlerRegistry everyMethod =
        new HandlerRegistry() {
          @Override
          public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
            return ServerMethodDefinition.create(
                CREATE.toBuilder().setFullMethodName(name).build(), GrpcPeer.this::serve);
          }
        };
    server =
        NettyServerBuilder.forAddress(Collector.loopback())
            .fallbackHandlerRegistry(everyMethod)
            .build()
            .start();
  }

  static MethodDescriptor<String, String> method(String name) {
    return MethodDescriptor.newBuilder(new Text(), new Text())
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(name.contains("/") ? name : "desk.Tickets/" + name)
        .build();
  }

  static String call(Channel channel, MethodDescriptor<String, String> method) {
    return ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, "ticket");
  }

  static InetSocketAddress address(int port) {
    return new InetSocketAddress(Tools.call(Collector::loopback).getAddress(), port);
  }

  int port() {
    return server.getPort();
  }

  void next(Answer... answers) {
    next.addAll(List.of(answers));
  }

  void always(Answer answer) {
    always = answer;
  }

  /** The number of requests since it was last asked. */
  int takeCount() {
    int count = requests.size();
    requests.clear();
    return count;
  }

  ManagedChannel channel(Map<String, ?> config) {
    return channel(port(), config);
  }

  ManagedChannel channel(int port, Map<String, ?> config) {
    return channel(NettyChannelBuilder.forAddress(address(port)), config);
  }

  ManagedChannel channel(ManagedChannelBuilder<?> builder, Map<String, ?> config) {
    ManagedChannel channel = builder.usePlaintext().defaultServiceConfig(config).build();
    channels.add(channel);
    return channel;
  }

  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
    server.shutdownNow();
  }

  private ServerCall.Listener<String> serve(ServerCall<String, String> call, Metadata headers) {
    call.request(1);
    return new ServerCall.Listener<>() {
      @Override
      public void onMessage(String message) {
        requests.add(headers);
        Answer answer = next.poll();
        (answer != null ? answer : always).accept(call);
      }
    };
  }

  private static Map<String, ?> config(String kind, Map<String, ?> policy) {
    return Map.of("methodConfig", List.of(Map.of("name", List.of(Map.of()), kind, policy)));
  }

  private static final class Text implements MethodDescriptor.Marshaller<String> {
    @Override
    public InputStream stream(String value) {
      return new ByteArrayInputStream(value.getBytes(UTF_8));
    }

    @Override
    public String parse(InputStream stream) {
      return Tools.call(() -> new String(stream.readAllBytes(), UTF_8));
    }
  }
}
