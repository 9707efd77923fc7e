import nbclient
import nbformat


def test_the_example_notebook_goes_from_a_folder_to_a_ranked_table_and_a_plot(examples):
    notebook = nbformat.read(examples / "notebook.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": examples}}).execute()
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any(
        "bank-conflicts" in data.get("text/plain", "") and "<table" in data.get("text/html", "") for data in outputs
    )
    assert any("image/png" in data for data in outputs)
    assert any("<iframe" in data.get("text/html", "") for data in outputs)
