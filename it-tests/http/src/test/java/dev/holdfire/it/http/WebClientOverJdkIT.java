package dev.holdfire.it.http;

import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;

@Tag("slow")
class WebClientOverJdkIT extends WebClientIT {
  @Override
  ClientHttpConnector connector() {
    return new JdkClientHttpConnector(new JdkClientIT().builder().build());
  }

  @Override
  Set<Fault> resendsAfter(String method) {
    return Set.of(Fault.LOST, Fault.RESET);
  }
}
