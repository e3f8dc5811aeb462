#!/usr/bin/env python3
"""Writes the files of this folder with the programs that users have: one network, in many forms.

    pip install networkx igraph pandas
    python3 tests/links/write.py

gephi.csv and r.csv are typed, in the forms that Gephi and R's `write.csv` have.
"""

import os
from pathlib import Path

import igraph
import networkx as nx

EDGES = [(0, 1, 0.5), (0, 2, 2.0), (1, 2, 1.25), (2, 5, 3.0), (3, 4, 0.125)]

os.chdir(Path(__file__).parent)
graph: "nx.Graph[int]" = nx.Graph()
graph.add_nodes_from(range(6))
graph.add_weighted_edges_from(EDGES)
nx.write_edgelist(graph, "networkx-bare.txt", data=False)
nx.write_edgelist(graph, "networkx-data.txt")
nx.write_edgelist(graph, "networkx-data.csv", delimiter=",")
nx.write_edgelist(nx.Graph(list(graph.edges)), "networkx-no-data.txt")
nx.write_weighted_edgelist(graph, "networkx-weighted.txt")
nx.to_pandas_edgelist(graph).to_csv("networkx-pandas.csv")
nx.write_weighted_edgelist(graph.to_directed(), "networkx-both-ways.txt")
notes = {edge: {"note": "it's {old}, 'weight': 9", "at": (1, [2, 3])} for edge in graph.edges}
nx.set_edge_attributes(graph, notes)
nx.write_edgelist(graph, "networkx-rich.txt")

other = igraph.Graph([edge[:2] for edge in EDGES])
other.es["weight"] = [edge[2] for edge in EDGES]
other.vs["name"] = [str(vertex.index) for vertex in other.vs]
other.write_edgelist("igraph-bare.txt")
other.write_ncol("igraph-weighted.ncol")
other.get_edge_dataframe().to_csv("igraph-pandas.csv")
other.vs["name"] = ["oak", "ash", "elm", "fir", "yew", "lime"]
other.write_ncol("igraph-names.ncol")
