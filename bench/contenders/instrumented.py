"""A service under a real instrumentation, which also keeps a log of its own.

python instrumented.py INSTRUMENTATION MODEL_URL LOG
"""

import importlib
import json
import sys

from openai import OpenAI
from opentelemetry import _logs, trace
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

module, model_url, log_path = sys.argv[1:]
traces, logs = TracerProvider(), LoggerProvider()
traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_export_batch_size=7))
logs.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
trace.set_tracer_provider(traces)
_logs.set_logger_provider(logs)
importlib.import_module(module).OpenAIInstrumentor().instrument()
client, tracer = OpenAI(base_url=model_url, api_key="none"), trace.get_tracer("service")


def ask(system, *messages):
    messages = [{"role": "system", "content": system}, *messages]
    return client.chat.completions.create(model="m", messages=messages).choices[0].message.content


with open(log_path, "w") as log:  # noqa: PTH123
    for customer in range(12):
        history = []
        for turn in range(1 + customer % 3):
            question = f"Question {turn} of customer {customer}: où est mon colis?"
            history.append({"role": "user", "content": question})
            # Even customers have a session, and a rewrite and a guard around each answer.
            session = {} if customer % 2 else {"session.id": f"s{customer}"}
            with tracer.start_as_current_span("POST /ask", attributes=session):
                if session:
                    ask("Make a search query of it", {"role": "user", "content": f"Q: {question}"})
                reply = ask("Answer", *history)
                if session:
                    ask("Is this safe?", {"role": "user", "content": reply})
            history.append({"role": "assistant", "content": reply})
            log.write(
                json.dumps({"session": customer + 1, "input": question, "output": reply}) + "\n"
            )
traces.shutdown()
logs.shutdown()
