from concurrent.futures import ThreadPoolExecutor
from queue import Empty

import pytest
from kombu import Connection

from judging.worker.file_transport import Transport


@pytest.fixture
def open_connection(tmp_path):
    return lambda: Connection(transport=Transport, transport_options={"directory": str(tmp_path)})


def test_transport_delivers_each_message_once_to_concurrent_consumers(open_connection):
    def produce_messages():
        with open_connection() as connection, connection.SimpleQueue("work") as queue:
            for number in range(200):
                queue.put([number, "x" * 100_000])

    def consume_messages():
        numbers = []
        with open_connection() as connection, connection.SimpleQueue("work", no_ack=True) as queue:
            while True:
                is_producer_done = producer.done()
                try:
                    numbers.append(queue.get(timeout=0.2).payload[0])
                except Empty:
                    if is_producer_done:
                        return numbers

    with ThreadPoolExecutor() as pool:
        producer = pool.submit(produce_messages)
        consumers = [pool.submit(consume_messages) for _ in range(2)]
        numbers = [number for consumer in consumers for number in consumer.result()]
    assert sorted(numbers) == [*range(200)]


def test_transport_drops_empty_message_file(open_connection, tmp_path):
    (tmp_path / "0-truncated.work").touch()
    with open_connection() as connection, connection.SimpleQueue("work", no_ack=True) as queue:
        queue.put("complete")
        assert queue.get(timeout=5).payload == "complete"
    assert not list(tmp_path.glob("*.work"))
