package dev.holdfire.it.http;


import java.util.Set;
import org.springframework.http.client.reactive.ClientHttpConnector;
import org.springframework.http.client.reactive.JdkClientHttpConnector;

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
