package dev.holdfire.it.sdks;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.dubbo.common.utils.NetUtils;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;
import org.apache.dubbo.rpc.RpcException;

/**
 * Failover, against a provider that is played here: Dubbo's own cannot listen on loopback alone.
 */
class DubboIT extends SdkCase {
  private static final List<String> METHODS =
      List.of("open", "close", "findOwner", "getNextNumber");
  private static final int SERVER_TIMEOUT = 31;
  private static final int POOL_EXHAUSTED = 100;

  private final List<String> calls = new CopyOnWriteArrayList<>();
  private SocketPeer provider;
  private volatile int status = SERVER_TIMEOUT;
  private volatile String message = "Timed out";

  public interface Accounts {
    String open(String name);

    String close(String name);

    String findOwner(String account);

    @Mutating
    String getNextNumber(String branch);
  }

  /** One test, since a consumer takes seconds to start. */
  @ForkedTest(bothWays = true)
  void onlyAWriteThatMayHaveRunLosesItsFailover() throws Exception {
    Accounts accounts = connect();

    assertThat(errorOfWrite(() -> accounts.open("ann")))
        .isInstanceOfSatisfying(
            RpcException.class, error -> assertThat(error.isTimeout()).isTrue());
    errorOfWrite(() -> accounts.findOwner("7"));
    assertThat(catchThrowable(() -> accounts.getNextNumber(unique())))
        .isInstanceOf(RpcException.class);
    assertThat(catchThrowable(() -> accounts.close("7"))).isInstanceOf(RpcException.class);

    int once = guarded() ? 1 : 3;
    assertThat(METHODS.stream().map(method -> Collections.frequency(calls, method)))
        .containsExactly(once, 3, 3, once);

    calls.clear();
    status = POOL_EXHAUSTED;
    message = "Server side(a,1) thread pool is exhausted";
    errorOfWrite(() -> accounts.open("bob"));

    assertThat(calls).hasSize(3);

    // A call that is no tool shows how failover ends once the consumer knows the provider is down.
    provider.close();
    assertThat(catchThrowable(() -> accounts.close("7"))).isInstanceOf(RpcException.class);
    String unguarded = catchThrowable(() -> accounts.open("cy")).getMessage();

    assertThat(errorOfWrite(() -> accounts.open("cy")))
        .hasMessageStartingWith(unguarded.substring(0, 40));
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  private Accounts connect() throws Exception {
    // Dubbo would put the machine's address in place of loopback, and a cache in the home folder.
    Field host = NetUtils.class.getDeclaredField("HOST_ADDRESS");
    host.setAccessible(true);
    host.set(null, "127.0.0.1");
    assertThat(NetUtils.filterLocalHost("127.0.0.1")).isEqualTo("127.0.0.1");
    System.setProperty("user.home", Path.of(System.getProperty("it.err")).getParent().toString());
    System.setProperty("dubbo.application.logger", "slf4j");

    provider = closing(new SocketPeer(this::serve));
    ApplicationConfig application = new ApplicationConfig("shop");
    application.setQosEnable(false);
    ReferenceConfig<Accounts> reference = new ReferenceConfig<>();
    reference.setInterface(Accounts.class);
    reference.setUrl("dubbo://127.0.0.1:" + provider.port() + "?connect.timeout=30000");
    reference.setTimeout(30_000);
    closing(
        DubboBootstrap.getInstance().application(application).reference(reference).start()::stop);
    return reference.get();
  }

  /** A frame is a magic number, flags, a status, an id, a length and a body in Hessian 2. */
  private boolean serve(DataInputStream in, OutputStream out) throws IOException {
    in.readInt();
    long id = in.readLong();
    String call = new String(in.readNBytes(in.readInt()), ISO_8859_1);
    METHODS.stream()
        .filter(method -> call.contains((char) method.length() + method))
        .forEach(calls::add);
    byte[] text = message.getBytes(UTF_8);
    ByteBuffer answer = ByteBuffer.allocate(19 + text.length);
    answer
        .putShort((short) 0xdabb)
        .put((byte) 2)
        .put((byte) status)
        .putLong(id)
        .putInt(3 + text.length);
    out.write(answer.put((byte) 'S').putShort((short) text.length).put(text).array());
    return true;
  }
}
